// The two ways in: as a layer of the ICD loader, and in the place of a loader that has no layers.
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include "layer/hooks/setup.hpp"

// After setup.hpp, which sets the OpenCL version.
#include <CL/cl_layer.h>

#include <algorithm>
#include <atomic>
#include <cstdio>

#include "base/library.hpp"
#include "base/system.hpp"
#include "base/this_process.hpp"
#include "layer/entry/forwarding.hpp"
#include "layer/entry/table.hpp"
#include "layer/hooks/reply.hpp"

namespace clpc::layer {
namespace {

std::atomic<bool> has_started{false};

/// OpenCL 3.1's one new function, which the headers need not have. It takes a kernel and no
/// program.
cl_int (*suggest_local_size)(cl_command_queue, cl_kernel, cl_uint, const size_t*, const size_t*,
                             size_t*) = nullptr;

/// For a function that the real loader lacks.
template <class Result, class... Parameters>
Result absent(Parameters... /*arguments*/) {
  if constexpr (std::is_same_v<Result, cl_int>) {
    return CL_INVALID_OPERATION;
  } else {
    return Result();
  }
}

template <class Result, class... Parameters>
void find_in(void* loader, const char* name, Result (*&function)(Parameters...)) {
  void* symbol = loader != nullptr ? base::find_symbol(loader, name) : nullptr;
  function = symbol != nullptr ? reinterpret_cast<Result (*)(Parameters...)>(symbol)
                               : absent<Result, Parameters...>;
}

const cl_icd_dispatch& start_standing_in() {
  const std::string named = base::trusted_environment(variable::loader);
  const std::string path = named.empty() ? base::system_opencl_library() : named;
  std::string reason = "it is not set";
  void* loader = path.empty() ? nullptr : base::open_library(path, reason);
  if (loader != nullptr && base::find_symbol(loader, "clInitLayer") != nullptr) {
    reason = "it names this library";
    loader = nullptr;
  }
  if (loader == nullptr) {
    std::fprintf(stderr, "clpc: error: %s must name the real %s: %s\n", variable::loader,
                 base::system::opencl_libraries[0], reason.c_str());
  }
  has_started = true;
#define CLPC_ENTRY(name, count, version) find_in(loader, #name, next.name);
#include "layer/hooks/entry_points.inc"
#undef CLPC_ENTRY
  find_in(loader, "clGetKernelSuggestedLocalWorkSize", suggest_local_size);
  return start();
}

const cl_icd_dispatch& standing_in() {
  static const cl_icd_dispatch& table = start_standing_in();
  return table;
}

/// `caller` is any code of the loader's.
cl_int start_as_layer(const void* caller, cl_uint count, const cl_icd_dispatch* below,
                      cl_uint* own_count, const cl_icd_dispatch** own) {
  // A second place in the chain would lead back to the first.
  if (below == nullptr || own_count == nullptr || own == nullptr || has_started.exchange(true)) {
    return CL_INVALID_VALUE;
  }
  // Some programs close the loader and open it again.
  base::keep_loaded(caller);
  const std::size_t size = std::min(sizeof next, count * sizeof(void*));
  std::memcpy(&next, below, size);
  *own = &start();
  *own_count = static_cast<cl_uint>(size / sizeof(void*));
  return CL_SUCCESS;
}

}  // namespace
}  // namespace clpc::layer

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetLayerInfo(cl_layer_info property, size_t room, void* value, size_t* size) {
  const clpc::layer::Reply reply{room, value, size};
  return property == CL_LAYER_API_VERSION
             ? reply.with<cl_layer_api_version>(CL_LAYER_API_VERSION_100)
         : property == CL_LAYER_NAME ? reply.text("clpc")
                                     : CL_INVALID_VALUE;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch* below, cl_uint* own_count,
                   const cl_icd_dispatch** own) {
  return clpc::layer::start_as_layer(__builtin_return_address(0), count, below, own_count, own);
}

/// Khronos' loader has called this in the place of the above since 2026. No property is defined.
extern "C" cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch* below,
                                            cl_uint* own_count, const cl_icd_dispatch** own,
                                            const cl_properties* /*properties*/) {
  return clpc::layer::start_as_layer(__builtin_return_address(0), count, below, own_count, own);
}

extern "C" cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel,
                                                    cl_uint dimensions, const size_t* offset,
                                                    const size_t* global, size_t* local) {
  clpc::layer::standing_in();
  return clpc::layer::suggest_local_size(queue, kernel, dimensions, offset, global, local);
}

#define CLPC_ENTRY(name, count, version) CLPC_FORWARD(name, count, clpc::layer::standing_in())
#include "layer/hooks/entry_points.inc"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
