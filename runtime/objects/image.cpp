#include "clpc/image.hpp"

#include "clpc/error.hpp"
#include "runtime/objects/memory.hpp"
#include "runtime/objects/shapes.hpp"

namespace clpc {
namespace detail {
namespace {

constexpr std::size_t origin[3] = {};

void check_whole(cl_mem memory, std::size_t bytes) {
  if (bytes != image_bytes(memory)) {
    throw Error{"the image has " + std::to_string(image_bytes(memory)) +
                " bytes, and the host's pixels have " + std::to_string(bytes)};
  }
}

}  // namespace

Handle<cl_mem> create_image(QueueView queue, Shape shape, Access access, PixelFormat format,
                            const Extent& extent, cl_mem buffer) {
  const ShapeInfo& info = info_of(shape);
  const std::string action = std::string{"create an "} + info.name + " of " +
                             std::to_string(extent.size[0]) + "x" + std::to_string(extent.size[1]) +
                             "x" + std::to_string(extent.size[2]);
  for (unsigned i = info.dimensions + (info.array ? 1 : 0); i < 3; ++i) {
    if (extent.size[i] != 1) {
      fail(CL_INVALID_IMAGE_SIZE, action);
    }
  }
  cl_image_desc description{};
  description.image_type = info.type;
  description.image_width = extent.size[0];
  description.image_height = info.dimensions >= 2 ? extent.size[1] : 0;
  description.image_depth = info.dimensions == 3 ? extent.size[2] : 0;
  description.image_array_size = info.array ? extent.size[info.dimensions] : 0;
  description.buffer = buffer;
  const cl_image_format pixel{static_cast<cl_channel_order>(format.channels),
                              static_cast<cl_channel_type>(format.type)};
  cl_int status = CL_SUCCESS;
  auto image = Handle<cl_mem>::adopt(api().clCreateImage(queue.context(), flags_of(access), &pixel,
                                                         &description, nullptr, &status));
  check(status, action.c_str());
  return image;
}

Extent image_extent(cl_mem memory) {
  const auto type = query<cl_mem_object_type>(api().clGetMemObjectInfo, memory, CL_MEM_TYPE);
  constexpr cl_image_info sides[] = {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH};
  Extent extent{1};
  for (const ShapeInfo& info : shapes) {
    if (info.type == type) {
      for (unsigned i = 0; i < info.dimensions + (info.array ? 1 : 0); ++i) {
        extent.size[i] = query<std::size_t>(api().clGetImageInfo, memory,
                                            i < info.dimensions ? sides[i] : CL_IMAGE_ARRAY_SIZE);
      }
      break;
    }
  }
  return extent;
}

std::size_t image_bytes(cl_mem memory) {
  const Extent extent = image_extent(memory);
  return extent.size[0] * extent.size[1] * extent.size[2] *
         query<std::size_t>(api().clGetImageInfo, memory, CL_IMAGE_ELEMENT_SIZE);
}

void read_image(QueueView queue, cl_mem memory, void* data, std::size_t bytes) {
  check_context(memory, queue.context());
  check_whole(memory, bytes);
  order_after_earlier_commands(queue.native());
  check(api().clEnqueueReadImage(queue.native(), memory, CL_TRUE, origin, image_extent(memory).size,
                                 0, 0, data, 0, nullptr, nullptr),
        "read the image");
}

void write_image(QueueView queue, cl_mem memory, const void* data, std::size_t bytes) {
  check_context(memory, queue.context());
  check_whole(memory, bytes);
  order_after_earlier_commands(queue.native());
  check(api().clEnqueueWriteImage(queue.native(), memory, CL_TRUE, origin,
                                  image_extent(memory).size, 0, 0, data, 0, nullptr, nullptr),
        "write the image");
  order_after_earlier_commands(queue.native());
}

}  // namespace detail

Sampler::Sampler(QueueView queue, Coordinates coordinates, Addressing addressing, Filter filter) {
  cl_int status = CL_SUCCESS;
  handle_ = detail::Handle<cl_sampler>::adopt(detail::api().clCreateSampler(
      queue.context(), coordinates == Coordinates::normalized ? CL_TRUE : CL_FALSE,
      static_cast<cl_addressing_mode>(addressing), static_cast<cl_filter_mode>(filter), &status));
  detail::check(status, "create a sampler");
}

}  // namespace clpc
