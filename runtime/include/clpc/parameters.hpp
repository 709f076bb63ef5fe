// The parameter types of generated launchers. Each converts only from what is safe to pass, so that
// a wrong argument does not compile. They refer to their arguments for the length of the call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "clpc/buffer.hpp"
#include "clpc/image.hpp"
#include "clpc/mirror.hpp"
#include "clpc/shared_memory.hpp"

CLPC_BEGIN_HEADER

namespace clpc {
namespace detail {

/// One argument, ready for the driver.
struct Argument {
  enum class Kind : unsigned char {
    bytes,           // `size` bytes at `value`
    held,            // `size` bytes in `value`'s own place, which spares a launch some copying
    local,           // `size` bytes of local memory
    object,          // a `cl_mem`, `value`, of the right kind but of an unknown context
    svm,             // `value` itself
    sampler,         // a `cl_sampler`, `value`
    foreign_buffer,  // a `cl_mem`, `value`, of which nothing is known, to check against `access`
    foreign_image,   // likewise, and against `shape`
    foreign_pipe,    // likewise, against the packet size `size`
    too_small,       // an integer that does not fit the parameter; its magnitude is at `value`
    too_large,
  };

  Argument(Kind its_kind, std::size_t its_size, const void* its_value,
           Access its_access = Access::read_write, Shape its_shape = Shape::image1d,
           std::uint64_t its_key = 0, cl_context its_context = nullptr) noexcept
      : kind{its_kind},
        access{its_access},
        shape{its_shape},
        size{its_size},
        value{its_value},
        key{its_key},
        context{its_context} {}

  /// For the kinds `bytes` and `held`.
  const void* bytes() const noexcept {
    return kind == Kind::held ? static_cast<const void*>(&value) : value;
  }

  Kind kind;
  Access access;
  Shape shape;
  std::size_t size;
  const void* value;
  /// Unless it is zero, an equal key means an equal value, which a kernel need not be given twice.
  /// Small numbers and `Buffer`s have one.
  std::uint64_t key;
  /// A `Buffer`'s. Null for anything else.
  cl_context context;
};

template <class From>
inline constexpr bool is_integer =
    std::is_integral_v<From> || (std::is_enum_v<From> && std::is_convertible_v<From, int>);

template <class From, class To>
constexpr bool converts_safely() {
  if constexpr (std::is_integral_v<To>) {
    return is_integer<From>;
  } else if constexpr (std::is_floating_point_v<To>) {
    return std::is_arithmetic_v<From> || std::is_same_v<From, half>;
  } else {
    return std::is_same_v<To, half> && std::is_floating_point_v<From>;
  }
}

/// Whether memory of `Host` elements may go to a pointer to `Device`.
template <class Host, class Device>
inline constexpr bool points_safely =
    (std::is_const_v<Device> || !std::is_const_v<Host>) &&
    stands_for<std::remove_const_t<Host>, std::remove_const_t<Device>>();

/// A `cl_mem` or an SVM pointer on its way to the driver.
class Memory {
 public:
  Argument argument() const noexcept {
    return {kind_, size_, pointer_, access_, shape_, key_, context_};
  }

 protected:
  using Kind = Argument::Kind;

  explicit Memory(cl_mem memory) noexcept : pointer_{memory}, kind_{Kind::object} {}
  template <class T>
  explicit Memory(const Buffer<T>& buffer) noexcept
      : pointer_{buffer.native()},
        key_{pointer_ != nullptr ? buffer.key_ : 0},
        context_{pointer_ != nullptr ? buffer.context_ : nullptr} {}
  Memory(cl_mem memory, Kind kind, Access access, Shape shape = Shape::image1d) noexcept
      : pointer_{memory}, kind_{kind}, access_{access}, shape_{shape} {}
  Memory(cl_mem pipe, std::size_t packet_size) noexcept
      : pointer_{pipe}, size_{static_cast<std::uint32_t>(packet_size)}, kind_{Kind::foreign_pipe} {}
  explicit Memory(SvmPointer<const void> svm) noexcept : pointer_{svm.pointer}, kind_{Kind::svm} {}

 private:
  const void* pointer_;
  std::uint64_t key_ = 0;
  cl_context context_ = nullptr;
  std::uint32_t size_ = sizeof(cl_mem);
  Kind kind_ = Kind::held;
  Access access_ = Access::read_write;
  Shape shape_ = Shape::image1d;
};

/// A sampler or a device-side queue.
template <class Native>
class Object {
 public:
  template <class From, Require<std::is_convertible_v<const From&, Borrowed<Native>>> = 0>
  Object(const From& object) : native_{Borrowed<Native>{object}.native()} {}

  Argument argument() const noexcept {
    using Kind = Argument::Kind;
    return {std::is_same_v<Native, cl_sampler> ? Kind::sampler : Kind::held, sizeof(Native),
            native_};
  }

 private:
  Native native_;
};

}  // namespace detail

/// A scalar, vector, enum, struct or union, by value. An integer parameter takes any integer type,
/// and the launch is refused if the value does not fit.
template <class T>
class Value {
  using Kind = detail::Argument::Kind;

 public:
  template <class From = T, detail::Require<detail::stands_for<From, T>() &&
                                            !detail::converts_safely<From, T>()> = 0>
  Value(const From& value) noexcept {
    std::memcpy(static_cast<void*>(&value_), static_cast<const void*>(&value), sizeof(T));
  }

  template <class From, detail::Require<detail::converts_safely<From, T>()> = 0>
  Value(From value) noexcept : value_{static_cast<T>(value)} {
    if constexpr (std::is_integral_v<T>) {
      const bool negative = is_negative(+value);
      const auto wide = static_cast<std::uint64_t>(+value);
      if (wide != static_cast<std::uint64_t>(+value_) || negative != is_negative(+value_)) {
        kind_ = negative ? Kind::too_small : Kind::too_large;
        magnitude_ = negative ? 0 - wide : wide;
      }
    }
  }

  detail::Argument argument() const noexcept {
    if constexpr (sizeof(T) <= sizeof(std::uint32_t) && std::is_arithmetic_v<T>) {
      const void* held = nullptr;
      std::memcpy(static_cast<void*>(&held), &value_, sizeof(T));
      std::uint32_t bits = 0;
      std::memcpy(&bits, &value_, sizeof(T));
      if (kind_ == Kind::bytes) {
        return {Kind::held, sizeof(T), held, {}, {}, std::uint64_t{1} << 32 | bits};
      }
    }
    return {kind_, sizeof(T),
            kind_ == Kind::bytes ? static_cast<const void*>(&value_) : &magnitude_};
  }

 private:
  template <class Integer>
  static constexpr bool is_negative([[maybe_unused]] Integer value) {
    if constexpr (std::is_signed_v<Integer>) {
      return value < 0;
    } else {
      return false;
    }
  }

  T value_;
  std::uint64_t magnitude_ = 0;
  Kind kind_ = Kind::bytes;
};

/// A `global` or `constant` pointer. `T` is const where the kernel cannot write.
template <class T>
class Global : public detail::Memory {
  static constexpr Access access = std::is_const_v<T> ? Access::read_only : Access::write_only;

  template <class Host>
  using RequireSafe = detail::Require<detail::points_safely<Host, T>>;

 public:
  template <class Host, RequireSafe<Host> = 0>
  Global(Buffer<Host>& buffer) noexcept : Memory{buffer} {}
  template <class Host, RequireSafe<Host> = 0>
  Global(Buffer<Host>&& buffer) noexcept : Memory{buffer} {}
  template <class Host, RequireSafe<const Host> = 0>
  Global(const Buffer<Host>& buffer) noexcept : Memory{buffer} {}

  template <class Host, RequireSafe<Host> = 0>
  Global(SvmPointer<Host> svm) noexcept : Memory{SvmPointer<const void>{svm.pointer}} {}
  template <class Host, RequireSafe<Host> = 0>
  Global(SvmBuffer<Host>& buffer) noexcept : Global{svm(buffer.native())} {}
  template <class Host, RequireSafe<const Host> = 0>
  Global(const SvmBuffer<Host>& buffer) noexcept : Global{svm(buffer.native())} {}

  /// `nullptr`, but not a literal 0, which is more likely a scalar in the wrong place.
  template <class Null, detail::RequireSame<Null, std::nullptr_t> = 0>
  Global(Null /*null*/) noexcept : Memory{cl_mem{}} {}

  /// These have no element type. The launch checks that they are buffers with the access needed.
  template <class Foreign, detail::RequireForeign<cl_mem, Foreign> = 0>
  Global(const Foreign& buffer)
      : Memory{detail::foreign_handle<cl_mem>(buffer), Kind::foreign_buffer, access} {}

  /// Boost.Compute's containers.
  template <class Container, RequireSafe<typename Container::value_type> = 0,
            class = decltype(std::declval<const Container&>().get_buffer()),
            class = decltype(std::declval<const Container&>().size())>
  Global(const Container& container) : Global{container.get_buffer()} {}
};

/// Local memory for `count` elements, as an argument for a `local T*`.
template <class T>
class Local {
 public:
  explicit Local(detail::Count count) : bytes_{detail::byte_size(count, element_size())} {}

  template <class Host, detail::Require<detail::stands_for<Host, T>()> = 0>
  Local(const Local<Host>& other) noexcept : bytes_{other.argument().size} {}

  /// opencl.hpp's `cl::Local(bytes)`.
  template <class Foreign, detail::RequireSame<decltype(Foreign::size_), std::size_t> = 0>
  Local(const Foreign& space) noexcept : bytes_{space.size_} {}

  /// Boost.Compute's `local_buffer<T>`, which has a size but, unlike a container, no elements.
  template <template <class> class Foreign, class Host,
            detail::Require<detail::stands_for<Host, T>() &&
                            sizeof(Foreign<Host>) == sizeof(std::size_t)> = 0,
            class = decltype(std::declval<const Foreign<Host>&>().size())>
  Local(const Foreign<Host>& space) : bytes_{detail::byte_size(space.size(), sizeof(Host))} {}

  detail::Argument argument() const noexcept {
    return {detail::Argument::Kind::local, bytes_, nullptr};
  }

 private:
  static constexpr std::size_t element_size() {
    return sizeof(std::conditional_t<std::is_void_v<T>, char, T>);
  }

  std::size_t bytes_;
};

/// An image with the access qualifier `A`.
template <Shape S, Access A>
class ImageParameter : public detail::Memory {
  template <Access Allowed>
  using RequireAccess = detail::Require<Allowed == A || Allowed == Access::read_write>;

 public:
  template <Access Allowed, RequireAccess<Allowed> = 0>
  ImageParameter(Image<S, Allowed>& image) noexcept : Memory{image.native()} {}
  template <Access Allowed, RequireAccess<Allowed> = 0>
  ImageParameter(Image<S, Allowed>&& image) noexcept : Memory{image.native()} {}
  template <Access Allowed, RequireAccess<Allowed> = 0,
            detail::Require<A == Access::read_only && Allowed != Access::write_only> = 0>
  ImageParameter(const Image<S, Allowed>& image) noexcept : Memory{image.native()} {}

  template <class Foreign, detail::RequireForeign<cl_mem, Foreign> = 0>
  ImageParameter(const Foreign& image)
      : Memory{detail::foreign_handle<cl_mem>(image), Kind::foreign_image, A, S} {}
};

template <class T>
class PipeParameter : public detail::Memory {
 public:
  template <class Host, detail::Require<detail::stands_for<Host, T>()> = 0>
  PipeParameter(const Pipe<Host>& pipe) noexcept : Memory{pipe.native(), sizeof(T)} {}

  template <class Foreign, detail::RequireForeign<cl_mem, Foreign> = 0>
  PipeParameter(const Foreign& pipe) : Memory{detail::foreign_handle<cl_mem>(pipe), sizeof(T)} {}
};

using SamplerParameter = detail::Object<cl_sampler>;
using QueueParameter = detail::Object<cl_command_queue>;

}  // namespace clpc

CLPC_END_HEADER
