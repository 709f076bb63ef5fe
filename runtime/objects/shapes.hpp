#pragma once

#include "clpc/image.hpp"
#include "runtime/opencl/api.hpp"

namespace clpc::detail {

struct ShapeInfo {
  const char* name;
  cl_mem_object_type type;
  /// Not counting an array's length.
  unsigned dimensions;
  bool array;
};

/// In the order of `Shape`.
inline constexpr ShapeInfo shapes[] = {
    {"image1d_t", CL_MEM_OBJECT_IMAGE1D, 1, false},
    {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, false},
    {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, true},
    {"image2d_t", CL_MEM_OBJECT_IMAGE2D, 2, false},
    {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, true},
    {"image3d_t", CL_MEM_OBJECT_IMAGE3D, 3, false},
    {"image2d_depth_t", CL_MEM_OBJECT_IMAGE2D, 2, false},
    {"image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, true},
    {"image2d_msaa_t", CL_MEM_OBJECT_IMAGE2D, 2, false},
    {"image2d_array_msaa_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, true},
    {"image2d_msaa_depth_t", CL_MEM_OBJECT_IMAGE2D, 2, false},
    {"image2d_array_msaa_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, true},
};

inline const ShapeInfo& info_of(Shape shape) {
  return shapes[static_cast<std::size_t>(shape)];
}

inline cl_mem_flags flags_of(Access access) {
  constexpr cl_mem_flags flags[] = {CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY};
  return flags[static_cast<std::size_t>(access)];
}

}  // namespace clpc::detail
