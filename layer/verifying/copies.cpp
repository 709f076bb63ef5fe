#include "layer/verifying/copies.hpp"

#include <array>

#include "clpc/error.hpp"

namespace clpc::layer::verifying {
namespace {

using detail::check;
using Region = std::array<std::size_t, 3>;

constexpr Region origin{};

template <class T>
T about(cl_mem memory, cl_mem_info property) {
  return detail::query<T>(next.clGetMemObjectInfo, memory, property);
}

std::size_t about_image(cl_mem image, cl_image_info property) {
  return detail::query<std::size_t>(next.clGetImageInfo, image, property);
}

cl_mem_object_type type_of(cl_mem memory) {
  return about<cl_mem_object_type>(memory, CL_MEM_TYPE);
}

cl_image_desc shape_of(cl_mem image) {
  cl_image_desc shape{};
  shape.image_type = type_of(image);
  shape.image_width = about_image(image, CL_IMAGE_WIDTH);
  shape.image_height = about_image(image, CL_IMAGE_HEIGHT);
  shape.image_depth = about_image(image, CL_IMAGE_DEPTH);
  shape.image_array_size = about_image(image, CL_IMAGE_ARRAY_SIZE);
  return shape;
}

Region region_of(cl_mem image) {
  const cl_image_desc shape = shape_of(image);
  switch (shape.image_type) {
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
      return {shape.image_width, shape.image_array_size, 1};
    case CL_MEM_OBJECT_IMAGE2D:
      return {shape.image_width, shape.image_height, 1};
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
      return {shape.image_width, shape.image_height, shape.image_array_size};
    case CL_MEM_OBJECT_IMAGE3D:
      return {shape.image_width, shape.image_height, shape.image_depth};
    default:
      return {shape.image_width, 1, 1};
  }
}

}  // namespace

cl_mem Copies::copy_of(cl_mem original) {
  if (copies_.count(original) == 0) {
    Handle<cl_mem> copy = make_copy(original);
    copies_[original] = std::move(copy);
  }
  return copies_[original].get();
}

Handle<cl_mem> Copies::make_copy(cl_mem original) {
  const cl_mem_object_type type = type_of(original);
  const auto size = about<std::size_t>(original, CL_MEM_SIZE);
  auto* const parent = about<cl_mem>(original, CL_MEM_ASSOCIATED_MEMOBJECT);
  cl_int status = CL_SUCCESS;
  cl_mem copy = nullptr;
  if (type == CL_MEM_OBJECT_PIPE) {
    throw Error{"it takes a pipe"};
  }
  if (type == CL_MEM_OBJECT_BUFFER && parent != nullptr) {
    const cl_buffer_region part{about<std::size_t>(original, CL_MEM_OFFSET), size};
    copy = next.clCreateSubBuffer(copy_of(parent), 0, CL_BUFFER_CREATE_TYPE_REGION, &part, &status);
    check(status, "copy a sub-buffer");
    return Handle<cl_mem>::adopt(copy);
  }
  if (size > room_) {
    throw Error{"its arguments are too large to copy"};
  }
  room_ -= size;
  if (type == CL_MEM_OBJECT_BUFFER) {
    copy = next.clCreateBuffer(context_, CL_MEM_READ_WRITE, size, nullptr, &status);
  } else {
    const auto format =
        detail::query<cl_image_format>(next.clGetImageInfo, original, CL_IMAGE_FORMAT);
    cl_image_desc shape = shape_of(original);
    shape.buffer = type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? copy_of(parent) : nullptr;
    copy = next.clCreateImage(context_, CL_MEM_READ_WRITE, &format, &shape, nullptr, &status);
  }
  check(status, "copy an argument");
  originals_.push_back(original);
  return Handle<cl_mem>::adopt(copy);
}

void Copies::restore() const {
  for (cl_mem original : originals_) {
    cl_mem copy = copies_.at(original).get();
    check(type_of(original) == CL_MEM_OBJECT_BUFFER
              ? next.clEnqueueCopyBuffer(queue_, original, copy, 0, 0,
                                         about<std::size_t>(original, CL_MEM_SIZE), 0, nullptr,
                                         nullptr)
              : next.clEnqueueCopyImage(queue_, original, copy, origin.data(), origin.data(),
                                        region_of(original).data(), 0, nullptr, nullptr),
          "copy an argument");
  }
}

void Copies::read(cl_mem copy, std::string& bytes) const {
  if (type_of(copy) == CL_MEM_OBJECT_BUFFER) {
    bytes.resize(about<std::size_t>(copy, CL_MEM_SIZE));
    check(next.clEnqueueReadBuffer(queue_, copy, CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr,
                                   nullptr),
          "read a copy");
    return;
  }
  const Region region = region_of(copy);
  bytes.resize(region[0] * region[1] * region[2] * about_image(copy, CL_IMAGE_ELEMENT_SIZE));
  check(next.clEnqueueReadImage(queue_, copy, CL_TRUE, origin.data(), region.data(), 0, 0,
                                bytes.data(), 0, nullptr, nullptr),
        "read a copy");
}

std::optional<Elements> pixels_of(cl_mem memory) {
  if (type_of(memory) == CL_MEM_OBJECT_BUFFER) {
    return std::nullopt;
  }
  const cl_channel_type type =
      detail::query<cl_image_format>(next.clGetImageInfo, memory, CL_IMAGE_FORMAT)
          .image_channel_data_type;
  return type == CL_FLOAT        ? Elements::floats
         : type == CL_HALF_FLOAT ? Elements::halves
                                 : Elements::integers;
}

}  // namespace clpc::layer::verifying
