"""Usage: opencv_routines.py [SIDE]

OpenCV's OpenCL routines, on a square picture. The default is large enough to time on a GPU.
"""
import sys

import cv2
import numpy

assert cv2.ocl.useOpenCL()
SIDE = int(sys.argv[1]) if len(sys.argv) > 1 else 4096
PIXELS = numpy.random.default_rng(1).integers(0, 256, (SIDE, SIDE, 3), numpy.uint8)
colour = cv2.GaussianBlur(cv2.UMat(PIXELS), (7, 7), 1.5)
grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
floats = cv2.UMat(PIXELS[:, :, 0].astype(numpy.float32))

for space in cv2.COLOR_BGR2HSV, cv2.COLOR_BGR2Lab, cv2.COLOR_BGR2YCrCb:
    cv2.cvtColor(colour, space)
for method in cv2.INTER_LINEAR, cv2.INTER_AREA:
    cv2.resize(colour, (SIDE * 3 // 5, SIDE * 3 // 5), interpolation=method)
cv2.warpAffine(floats, cv2.getRotationMatrix2D((9, 9), 20, 1), (SIDE, SIDE), flags=cv2.INTER_CUBIC)
cv2.pyrUp(cv2.pyrDown(colour))
cv2.boxFilter(floats, -1, (9, 9))
cv2.filter2D(floats, -1, numpy.arange(49, dtype=numpy.float32).reshape(7, 7))
cv2.bilateralFilter(grey, 9, 30, 5)
cv2.medianBlur(colour, 5)
cv2.dilate(grey, numpy.ones((5, 5), numpy.uint8))
cv2.Laplacian(floats, -1, ksize=5)
cv2.cornerHarris(grey, 3, 3, 0.04)
cv2.Canny(grey, 40, 90)
cv2.createCLAHE().apply(cv2.equalizeHist(grey))
cv2.integral(grey)
cv2.matchTemplate(floats, cv2.UMat(floats, (0, 8), (0, 8)), cv2.TM_SQDIFF)
cv2.cartToPolar(floats, cv2.transpose(floats))
cv2.dft(floats, flags=cv2.DFT_COMPLEX_OUTPUT)
cv2.fastNlMeansDenoising(cv2.pyrDown(grey))
cv2.calcOpticalFlowFarneback(grey, cv2.flip(grey, 0), None, 0.5, 1, 15, 1, 5, 1.1, 0)
print(cv2.minMaxLoc(floats))
cv2.ocl.finish()
