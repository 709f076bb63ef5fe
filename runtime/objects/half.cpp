#include "clpc/vector.hpp"
#include "runtime/opencl/api.hpp"

// After api.hpp, which sets the OpenCL version.
#include <CL/cl_half.h>

namespace clpc {

std::uint16_t half::encode(double value) noexcept {
  return cl_half_from_double(value, CL_HALF_RTE);
}

half::operator float() const noexcept {
  return cl_half_to_float(bits_);
}

}  // namespace clpc
