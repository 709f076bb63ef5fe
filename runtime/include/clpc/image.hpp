// OpenCL's image objects and samplers.
#pragma once

#include <cstddef>
#include <vector>

#include "clpc/buffer.hpp"

CLPC_BEGIN_HEADER

namespace clpc {

/// One for each of OpenCL C's image types. The multi-sample ones can only be wrapped.
enum class Shape : unsigned char {
  image1d,
  image1d_buffer,
  image1d_array,
  image2d,
  image2d_array,
  image3d,
  image2d_depth,
  image2d_array_depth,
  image2d_msaa,
  image2d_array_msaa,
  image2d_msaa_depth,
  image2d_array_msaa_depth,
};

/// The values are OpenCL's, so any other `cl_channel_order` or `cl_channel_type` can be cast.
enum class Channels : unsigned { r = 0x10B0, rg = 0x10B2, rgba = 0x10B5, bgra, depth = 0x10BD };
enum class ChannelType : unsigned {
  snorm8 = 0x10D0,
  snorm16,
  unorm8,
  unorm16,
  int8 = 0x10D7,
  int16,
  int32,
  uint8,
  uint16,
  uint32,
  float16,
  float32,
};

struct PixelFormat {
  Channels channels;
  ChannelType type;
};

/// An image's size in pixels. An array's length is its last dimension.
struct Extent {
  Extent(detail::Count x, detail::Count y = 1, detail::Count z = 1) : size{x, y, z} {}
  std::size_t size[3];
};

namespace detail {

Handle<cl_mem> create_image(QueueView queue, Shape shape, Access access, PixelFormat format,
                            const Extent& extent, cl_mem buffer);
/// Throws unless `memory` is an image of that shape that allows that access.
void check_image(cl_mem memory, Shape shape, Access access);
Extent image_extent(cl_mem memory);
std::size_t image_bytes(cl_mem memory);
/// Both throw unless `bytes` is the size of the whole image.
void read_image(QueueView queue, cl_mem memory, void* data, std::size_t bytes);
void write_image(QueueView queue, cl_mem memory, const void* data, std::size_t bytes);

}  // namespace detail

/// Copies refer to the same image. Pixels are read and written whole, row after row.
template <Shape S, Access A = Access::read_write>
class Image {
 public:
  Image(QueueView queue, PixelFormat format, const Extent& extent)
      : handle_{detail::create_image(queue, S, A, format, extent, nullptr)} {}

  template <class Container, class = decltype(std::declval<const Container&>().data())>
  Image(QueueView queue, PixelFormat format, const Extent& extent, const Container& pixels)
      : Image{queue, format, extent} {
    write(queue, pixels);
  }

  /// An `image1d_buffer` over a buffer's memory.
  template <class T>
  Image(QueueView queue, PixelFormat format, const Extent& extent, const Buffer<T>& buffer)
      : handle_{detail::create_image(queue, S, A, format, extent, buffer.native())} {}

  /// Wraps a `cl_mem`, or another library's image, which stays yours to release.
  template <class Foreign, detail::RequireForeign<cl_mem, Foreign> = 0>
  explicit Image(const Foreign& image)
      : handle_{detail::Handle<cl_mem>::share(detail::foreign_handle<cl_mem>(image))} {
    detail::check_image(native(), S, A);
  }

  /// `T` is a pixel or a channel.
  template <class T>
  std::vector<T> read(QueueView queue) const {
    std::vector<T> pixels(detail::image_bytes(native()) / sizeof(T));
    detail::read_image(queue, native(), pixels.data(), pixels.size() * sizeof(T));
    return pixels;
  }

  template <class Container>
  void write(QueueView queue, const Container& pixels) {
    detail::write_image(queue, native(), pixels.data(), pixels.size() * sizeof(*pixels.data()));
  }

  Extent extent() const { return detail::image_extent(native()); }
  cl_mem native() const noexcept { return handle_.get(); }

 private:
  detail::Handle<cl_mem> handle_;
};

using Image1D = Image<Shape::image1d>;
using Image1DBuffer = Image<Shape::image1d_buffer>;
using Image1DArray = Image<Shape::image1d_array>;
using Image2D = Image<Shape::image2d>;
using Image2DArray = Image<Shape::image2d_array>;
using Image3D = Image<Shape::image3d>;

enum class Coordinates : unsigned char { pixels, normalized };
enum class Addressing : unsigned { none = 0x1130, clamp_to_edge, clamp, repeat, mirrored_repeat };
enum class Filter : unsigned { nearest = 0x1140, linear };

class Sampler {
 public:
  Sampler(QueueView queue, Coordinates coordinates, Addressing addressing, Filter filter);

  template <class Foreign, detail::RequireForeign<cl_sampler, Foreign> = 0>
  explicit Sampler(const Foreign& sampler)
      : handle_{detail::Handle<cl_sampler>::share(detail::foreign_handle<cl_sampler>(sampler))} {}

  cl_sampler native() const noexcept { return handle_.get(); }

 private:
  detail::Handle<cl_sampler> handle_;
};

}  // namespace clpc

CLPC_END_HEADER
