"""Image filters through OpenCV's transparent OpenCL interface."""
import hashlib

import cv2
import numpy

assert cv2.ocl.useOpenCL()
pixels = (numpy.arange(480 * 640 * 3) * 7919 % 251).astype(numpy.uint8).reshape(480, 640, 3)
image = cv2.resize(cv2.GaussianBlur(cv2.UMat(pixels), (7, 7), 1.5), (400, 300))
grey = cv2.equalizeHist(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY))
edges = cv2.dilate(cv2.Sobel(cv2.medianBlur(grey, 3), cv2.CV_8U, 1, 0), None)
print(hashlib.sha256(cv2.threshold(edges, 90, 255, cv2.THRESH_TOZERO)[1].get()).hexdigest())
