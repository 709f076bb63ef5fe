#pragma once

#include "layer/hooks/setup.hpp"

namespace clpc::layer {

/// Calls the table's `clCreateKernelsInProgram`, and gives `note` each kernel that it made.
template <class Note>
cl_int create_noted_kernels(const cl_icd_dispatch& table, cl_program program, cl_uint room,
                            cl_kernel* kernels, cl_uint* count, const Note& note) {
  cl_uint own_count = 0;
  if (count == nullptr && kernels != nullptr) {
    count = &own_count;
  }
  const cl_int status = table.clCreateKernelsInProgram(program, room, kernels, count);
  for (cl_uint i = 0; status == CL_SUCCESS && kernels != nullptr && i < *count; ++i) {
    note(kernels[i]);
  }
  return status;
}

}  // namespace clpc::layer
