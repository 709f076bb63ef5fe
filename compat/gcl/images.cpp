#include "internal.hpp"

namespace clpc::gcl {

std::size_t packed_size(cl_image image, const std::size_t region[3]) {
  std::size_t pixel = 0;
  check(clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, nullptr),
        "query the image");
  return pixel * region[0] * region[1] * region[2];
}

}  // namespace clpc::gcl

using namespace clpc::gcl;

cl_image gcl_create_image(const cl_image_format* format, size_t width, size_t height, size_t depth,
                          IOSurfaceRef io_surface) {
  cl_context context = gcl_get_context();
  if (context == nullptr || io_surface != nullptr) {
    return nullptr;
  }
  cl_image_desc shape{};
  shape.image_type = depth > 1 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = width;
  shape.image_height = height;
  shape.image_depth = depth > 1 ? depth : 0;
  return clCreateImage(context, CL_MEM_READ_WRITE, format, &shape, nullptr, nullptr);
}

void gcl_retain_image(cl_image image) {
  guarded(__func__, [&] { check(clRetainMemObject(image), "retain the image"); });
}

void gcl_release_image(cl_image image) {
  guarded(__func__, [&] { check(clReleaseMemObject(image), "release the image"); });
}

// OpenCL has formats for a context, not for a device.
void gcl_get_supported_image_formats(cl_device_id device_id, cl_image_type image_type,
                                     unsigned int num_entries, cl_image_format* formats,
                                     unsigned int* num_formats) {
  guarded(__func__, [&] {
    cl_int status = CL_SUCCESS;
    cl_context context = clCreateContext(nullptr, 1, &device_id, nullptr, nullptr, &status);
    check(status, "create a context for the device");
    status = clGetSupportedImageFormats(context, CL_MEM_READ_WRITE, image_type, num_entries,
                                        num_entries != 0 ? formats : nullptr, num_formats);
    clReleaseContext(context);
    check(status, "list the formats");
  });
}

void gcl_copy_image(cl_image dst_image, cl_image src_image, const size_t dst_origin[3],
                    const size_t src_origin[3], const size_t region[3]) {
  guarded(__func__, [&] {
    cl_command_queue queue = current_queue().commands;
    check(clEnqueueCopyImage(queue, src_image, dst_image, src_origin, dst_origin, region, 0,
                             nullptr, nullptr),
          "copy the image");
    check(clFinish(queue), "finish the copy");
  });
}

void gcl_copy_ptr_to_image(cl_image dst_image, const void* src_ptr, const size_t dst_origin[3],
                           const size_t region[3]) {
  guarded(__func__, [&] {
    cl_command_queue queue = current_queue().commands;
    if (const std::optional<DevicePlace> from = find_on_device(src_ptr)) {
      from->require(packed_size(dst_image, region));
      check(clEnqueueCopyBufferToImage(queue, from->buffer.get(), dst_image, from->offset,
                                       dst_origin, region, 0, nullptr, nullptr),
            "copy to the image");
    } else {
      check(clEnqueueWriteImage(queue, dst_image, CL_TRUE, dst_origin, region, 0, 0, src_ptr, 0,
                                nullptr, nullptr),
            "write the image");
    }
    check(clFinish(queue), "finish the copy");
  });
}

void gcl_copy_image_to_ptr(void* dst_ptr, cl_image src_image, const size_t src_origin[3],
                           const size_t region[3]) {
  guarded(__func__, [&] {
    cl_command_queue queue = current_queue().commands;
    if (const std::optional<DevicePlace> to = find_on_device(dst_ptr)) {
      to->require(packed_size(src_image, region));
      check(clEnqueueCopyImageToBuffer(queue, src_image, to->buffer.get(), src_origin, region,
                                       to->offset, 0, nullptr, nullptr),
            "copy from the image");
    } else {
      check(clEnqueueReadImage(queue, src_image, CL_TRUE, src_origin, region, 0, 0, dst_ptr, 0,
                               nullptr, nullptr),
            "read the image");
    }
    check(clFinish(queue), "finish the copy");
  });
}
