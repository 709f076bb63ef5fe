#pragma once

#include <cstring>

#include "layer/hooks/setup.hpp"

namespace clpc::layer {

/// The last three arguments of a `clGet…Info` function.
struct Reply {
  std::size_t room;
  void* value;
  std::size_t* size;

  cl_int bytes(const void* data, std::size_t count) const {
    if (value != nullptr && room < count) {
      return CL_INVALID_VALUE;
    }
    if (value != nullptr) {
      std::memcpy(value, data, count);
    }
    if (size != nullptr) {
      *size = count;
    }
    return CL_SUCCESS;
  }

  cl_int text(const std::string& answer) const { return bytes(answer.c_str(), answer.size() + 1); }

  template <class T>
  cl_int with(T answer) const {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T can be a handle.
    return bytes(static_cast<const void*>(&answer), sizeof answer);
  }
};

}  // namespace clpc::layer
