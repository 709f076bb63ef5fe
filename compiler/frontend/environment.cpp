#include "frontend/environment.hpp"

namespace clpc::compiler {
namespace {

constexpr const char* typical_extensions[] = {
    "cl_khr_3d_image_writes",
    "cl_khr_byte_addressable_store",
    "cl_khr_depth_images",
    "cl_khr_fp16",
    "cl_khr_fp64",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    "cl_khr_subgroups",
    "__opencl_c_3d_image_writes",
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_device_enqueue",
    "__opencl_c_fp64",
    "__opencl_c_generic_address_space",
    "__opencl_c_images",
    "__opencl_c_pipes",
    "__opencl_c_program_scope_global_variables",
    "__opencl_c_read_write_images",
    "__opencl_c_subgroups",
    "__opencl_c_work_group_collective_functions",
};

/// The first match decides. A pattern that ends in `*` is a prefix.
constexpr std::pair<std::string_view, MacroOwner> owners[] = {
    {"cl_*", MacroOwner::device},
    {"cles_*", MacroOwner::device},
    {"__opencl_c_*", MacroOwner::device},
    {"__IMAGE_SUPPORT__", MacroOwner::device},
    {"__ENDIAN_LITTLE__", MacroOwner::device},
    {"__EMBEDDED_PROFILE__", MacroOwner::device},
    {version_macro, MacroOwner::device},
    {"__SPIRV*", MacroOwner::image},
    // These follow from the language and the options.
    {"__OPENCL_C_VERSION__", MacroOwner::nobody},
    {"__OPENCL_CPP_VERSION__", MacroOwner::nobody},
    {"__CL_CPP_VERSION*", MacroOwner::nobody},
    {"__FAST_RELAXED_MATH__", MacroOwner::nobody},
    {"__cplusplus", MacroOwner::nobody},
    {"__cpp_*", MacroOwner::nobody},
    {"__STDC*", MacroOwner::nobody},
    // Headers that are shared with other languages test these, and no OpenCL compiler has them.
    {"_MSC_VER", MacroOwner::nobody},
    {"__CUDACC*", MacroOwner::nobody},
    {"__HIPCC*", MacroOwner::nobody},
    {"__METAL_VERSION__", MacroOwner::nobody},
    {"__INTELLISENSE__", MacroOwner::nobody},
    // All other reserved names, and those that drivers are known to take.
    {"_*", MacroOwner::driver},
    {"FP_FAST_FMA*", MacroOwner::driver},
    {"CL_DEVICE_*", MacroOwner::driver},
    {"POCL_*", MacroOwner::driver},
    {"LLVM_*", MacroOwner::driver},
};

}  // namespace

Environment Environment::typical() {
  Environment environment;
  environment.extensions = {std::begin(typical_extensions), std::end(typical_extensions)};
  environment.macros[version_macro] = "300";  // Clang leaves it to its caller.
  return environment;
}

MacroOwner owner_of(const std::string& macro, unsigned language_version) {
  // Before 3.0, compilers disagree on whether they define the feature macros.
  if (language_version < 300 && macro.starts_with("__opencl_c_")) {
    return MacroOwner::driver;
  }
  for (const auto& [pattern, owner] : owners) {
    if (pattern.ends_with('*') ? macro.starts_with(pattern.substr(0, pattern.size() - 1))
                               : macro == pattern) {
      return owner;
    }
  }
  return MacroOwner::nobody;
}

}  // namespace clpc::compiler
