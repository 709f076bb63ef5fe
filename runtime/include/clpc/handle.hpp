// OpenCL's handle types, and how clpc holds and borrows them. The types are declared here so that
// users need no OpenCL headers, and may include those later with any target version.
#pragma once

#if __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#error "clpc's C++ interface needs C++17 or later (-std=c++17). Its C interface, clpc.h, does not."
// A compiler goes on after an #error, but not after a file that is missing.
#include <clpc-needs-c++17>
#endif

#include <type_traits>
#include <utility>

#include "clpc/attributes.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the names are Khronos'.
using cl_platform_id = struct _cl_platform_id*;
using cl_device_id = struct _cl_device_id*;
using cl_context = struct _cl_context*;
using cl_command_queue = struct _cl_command_queue*;
using cl_mem = struct _cl_mem*;
using cl_program = struct _cl_program*;
using cl_kernel = struct _cl_kernel*;
using cl_event = struct _cl_event*;
using cl_sampler = struct _cl_sampler*;
// NOLINTEND(bugprone-reserved-identifier)

CLPC_BEGIN_HEADER

namespace clpc::detail {

struct BundleState;
class ProgramState;

/// Defined for the OpenCL objects above and for the runtime's own shared states.
template <class Native>
struct References {
  static void retain(Native native) noexcept;
  static void release(Native native) noexcept;
};

/// Owns one reference to an object, or nothing.
template <class Native>
class Handle {
 public:
  Handle() = default;
  Handle(const Handle& other) noexcept : Handle{share(other.native_)} {}
  Handle(Handle&& other) noexcept : native_{other.release()} {}
  Handle& operator=(Handle other) noexcept {
    std::swap(native_, other.native_);
    return *this;
  }
  ~Handle() {
    if (native_) {
      References<Native>::release(native_);
    }
  }

  /// Takes over the caller's reference.
  static Handle adopt(Native native) noexcept {
    Handle handle;
    handle.native_ = native;
    return handle;
  }

  /// Adds a reference of its own.
  static Handle share(Native native) noexcept {
    if (native) {
      References<Native>::retain(native);
    }
    return adopt(native);
  }

  Native get() const noexcept { return native_; }
  Native release() noexcept { return std::exchange(native_, nullptr); }

 private:
  Native native_ = nullptr;
};

template <bool Condition>
using Require = std::enable_if_t<Condition, int>;

template <class Actual, class Expected>
using RequireSame = Require<std::is_same_v<std::decay_t<Actual>, Expected>>;

/// The handle in a raw handle or in another library's object. opencl.hpp and Boost.Compute both
/// call it `get()`.
template <class Native, class Object, RequireSame<Object, Native> = 0>
Native foreign_handle(const Object& object) {
  return object;
}

template <class Native, class Object,
          RequireSame<decltype(std::declval<const Object&>().get()), Native> = 0>
Native foreign_handle(const Object& object) {
  return object.get();
}

template <class Native, class Object>
using RequireForeign =
    RequireSame<decltype(foreign_handle<Native>(std::declval<Object>())), Native>;

/// A parameter that takes a raw handle, a clpc object or another library's, without owning it.
template <class Native>
class Borrowed {
 public:
  template <class Object, RequireForeign<Native, Object> = 0>
  Borrowed(const Object& object) : native_{foreign_handle<Native>(object)} {}

  template <class Object, RequireSame<decltype(std::declval<const Object&>().native()), Native> = 0>
  Borrowed(const Object& object) : native_{object.native()} {}

  Native native() const noexcept { return native_; }

 private:
  Native native_;
};

}  // namespace clpc::detail

namespace clpc {

/// Parameters that take the raw handle, or any library's object for it.
using ContextView = detail::Borrowed<cl_context>;
using DeviceView = detail::Borrowed<cl_device_id>;

}  // namespace clpc

CLPC_END_HEADER
