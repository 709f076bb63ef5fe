// The profiles that need no file. docs/checks.md gives each one's source in full.
#include "checks/profile.hpp"

namespace clpc::compiler::checks {
namespace {

// Every profile has these.
#define BASE_EXTENSIONS                                                           \
  R"("cl_khr_byte_addressable_store", "cl_khr_global_int32_base_atomics",)"       \
  R"("cl_khr_global_int32_extended_atomics", "cl_khr_local_int32_base_atomics",)" \
  R"("cl_khr_local_int32_extended_atomics")"

#define DESKTOP_EXTENSIONS                                                      \
  BASE_EXTENSIONS R"(, "cl_khr_3d_image_writes", "cl_khr_int64_base_atomics",)" \
                  R"("cl_khr_int64_extended_atomics")"

// What Intel's compilers and AMD's have of OpenCL C 2.0.
#define VERSION_2_FEATURES                                                          \
  R"("__opencl_c_atomic_order_acq_rel", "__opencl_c_atomic_order_seq_cst",)"        \
  R"("__opencl_c_atomic_scope_all_devices", "__opencl_c_atomic_scope_device",)"     \
  R"("__opencl_c_generic_address_space", "__opencl_c_images",)"                     \
  R"("__opencl_c_program_scope_global_variables", "__opencl_c_read_write_images",)" \
  R"("__opencl_c_subgroups", "__opencl_c_work_group_collective_functions")"

#define INTEL_EXTENSIONS                                                                            \
  DESKTOP_EXTENSIONS                                                                                \
  R"(, "cl_ext_float_atomics", "cl_intel_required_subgroup_size",)"                                 \
  R"("cl_intel_subgroups", "cl_intel_subgroups_char", "cl_intel_subgroups_long",)"                  \
  R"("cl_intel_subgroups_short", "cl_khr_depth_images", "cl_khr_extended_bit_ops", "cl_khr_fp16",)" \
  R"("cl_khr_integer_dot_product", "cl_khr_subgroup_ballot", "cl_khr_subgroup_clustered_reduce",)"  \
  R"("cl_khr_subgroup_extended_types", "cl_khr_subgroup_non_uniform_arithmetic",)"                  \
  R"("cl_khr_subgroup_non_uniform_vote", "cl_khr_subgroup_shuffle",)"                               \
  R"("cl_khr_subgroup_shuffle_relative")"

constexpr ShippedProfile profiles[] = {
    {"desktop", R"({
      "source": "the default: what the spirv target assumes, within the limits of both nvidia and amd",
      "opencl_version": 300, "language_versions": ["1.0", "1.1", "1.2", "2.0", "3.0"],
      "address_bits": 64, "local_memory": 49152, "constant_memory": 65536,
      "max_constant_arguments": 8, "max_argument_size": 1024,
      "max_work_group_size": 1024, "max_work_item_sizes": [1024, 1024, 64],
      "extensions": [)" DESKTOP_EXTENSIONS R"(, "cl_khr_depth_images", "cl_khr_fp16",
                     "cl_khr_fp64", "cl_khr_subgroups"],
      "features": [)" VERSION_2_FEATURES R"(, "__opencl_c_device_enqueue", "__opencl_c_pipes"]})"},

    {"opencl-1.2", R"({
      "source": "the OpenCL specification's minimum for a full-profile 1.2 device",
      "opencl_version": 120, "language_versions": ["1.0", "1.1", "1.2"],
      "address_bits": 64, "local_memory": 32768, "constant_memory": 65536,
      "max_constant_arguments": 8, "max_argument_size": 1024,
      "max_work_group_size": 1, "max_work_item_sizes": [1, 1, 1],
      "extensions": [)" BASE_EXTENSIONS R"(], "features": []})"},

    {"opencl-3.0", R"({
      "source": "the OpenCL specification's minimum for a full-profile 3.0 device",
      "base": "opencl-1.2",
      "opencl_version": 300, "language_versions": ["1.0", "1.1", "1.2", "3.0"]})"},

    {"embedded", R"({
      "source": "the OpenCL specification's minimum for an embedded-profile 3.0 device",
      "base": "opencl-3.0", "profile": "EMBEDDED_PROFILE",
      "address_bits": 32, "local_memory": 1024, "constant_memory": 1024,
      "max_constant_arguments": 4, "max_argument_size": 256})"},

    {"nvidia", R"({
      "source": "measured on an H100 with NVIDIA's driver 580.178.04",
      "vendor": "nvidia",
      "opencl_version": 300, "language_versions": ["1.0", "1.1", "1.2", "3.0"],
      "address_bits": 64, "local_memory": 49152, "constant_memory": 65536,
      "max_constant_arguments": 9, "max_argument_size": 32764,
      "max_work_group_size": 1024, "max_work_item_sizes": [1024, 1024, 64],
      "extensions": [)" DESKTOP_EXTENSIONS R"(, "cl_khr_fp64", "cl_nv_pragma_unroll"],
      "features": ["__opencl_c_images"],
      "macros": {"__NVPTX__": "1", "__NV_CL_C_VERSION": "__OPENCL_C_VERSION__"}})"},

    {"amd", R"({
      "source": "not measured: ROCm's source (ROCm/clr, rocclr/device/rocm) and published clinfo output",
      "vendor": "amd",
      "opencl_version": 200, "language_versions": ["1.0", "1.1", "1.2", "2.0"],
      "address_bits": 64, "local_memory": 65536, "constant_memory": 0,
      "max_constant_arguments": 8, "max_argument_size": 1024,
      "max_work_group_size": 1024, "max_work_item_sizes": [1024, 1024, 1024],
      "extensions": [)" DESKTOP_EXTENSIONS R"(, "cl_amd_media_ops", "cl_amd_media_ops2",
                     "cl_khr_depth_images", "cl_khr_fp16", "cl_khr_fp64", "cl_khr_subgroups"],
      "features": [)" VERSION_2_FEATURES R"(, "__opencl_c_device_enqueue", "__opencl_c_pipes"],
      "macros": {"__AMD__": "1", "__AMDGCN__": "1", "__AMDGPU__": "1"}})"},

    {"intel-gpu", R"({
      "source": "Xe-LP: features measured with ocloc 22.43 for tgllp, limits from published clinfo output",
      "vendor": "intel",
      "opencl_version": 300, "language_versions": ["1.0", "1.1", "1.2", "2.0", "3.0"],
      "address_bits": 64, "local_memory": 65536, "constant_memory": 0,
      "max_constant_arguments": 8, "max_argument_size": 2048,
      "max_work_group_size": 512, "max_work_item_sizes": [512, 512, 512],
      "extensions": [)" INTEL_EXTENSIONS R"(, "cl_khr_subgroups"],
      "features": [)" VERSION_2_FEATURES R"(, "__opencl_c_integer_dot_product_input_4x8bit",
                   "__opencl_c_integer_dot_product_input_4x8bit_packed",
                   "__opencl_c_ext_fp32_global_atomic_add", "__opencl_c_ext_fp32_local_atomic_add",
                   "__opencl_c_ext_fp32_global_atomic_min_max",
                   "__opencl_c_ext_fp32_local_atomic_min_max"],
      "macros": {"__SPIR__": "1", "__SPIR64__": "1"}})"},

    {"intel-cpu", R"({
      "source": "measured on Intel's CPU runtime 2026.22.10",
      "vendor": "intel",
      "opencl_version": 310, "language_versions": ["1.0", "1.1", "1.2", "2.0", "3.0", "3.1"],
      "address_bits": 64, "local_memory": 262144, "constant_memory": 131072,
      "max_constant_arguments": 480, "max_argument_size": 3840,
      "max_work_group_size": 8192, "max_work_item_sizes": [8192, 8192, 8192],
      "extensions": [)" INTEL_EXTENSIONS R"(, "cl_intel_subgroup_local_block_io", "cl_khr_fp64",
                     "cl_khr_kernel_clock", "cl_khr_subgroup_rotate"],
      "features": [)" VERSION_2_FEATURES R"(, "__opencl_c_device_enqueue", "__opencl_c_pipes",
                   "__opencl_c_integer_dot_product_input_4x8bit",
                   "__opencl_c_integer_dot_product_input_4x8bit_packed"],
      "macros": {"__SPIR__": "1", "__SPIR64__": "1"},
      "faults": ["wrapping-loop"]})"},

    {"pocl", R"({
      "source": "measured on PoCL 3.1 on an AMD EPYC; its memory sizes follow the processor's cache",
      "vendor": "pocl",
      "opencl_version": 300, "language_versions": ["1.0", "1.1", "1.2", "3.0"],
      "address_bits": 64, "local_memory": 524288, "constant_memory": 524288,
      "max_constant_arguments": 8, "max_argument_size": 1024,
      "max_work_group_size": 4096, "max_work_item_sizes": [4096, 4096, 4096],
      "extensions": [)" DESKTOP_EXTENSIONS R"(, "cl_khr_fp64"],
      "features": ["__opencl_c_atomic_order_acq_rel", "__opencl_c_atomic_order_seq_cst",
                   "__opencl_c_atomic_scope_device", "__opencl_c_images",
                   "__opencl_c_read_write_images"],
      "macros": {"POCL_DEVICE_ADDRESS_BITS": "64"}})"},

    {"oclgrind", R"({
      "source": "measured on Oclgrind 21.10",
      "base": "opencl-1.2", "max_constant_arguments": 1024,
      "max_work_group_size": 1024, "max_work_item_sizes": [1024, 1024, 1024],
      "extensions": [)" DESKTOP_EXTENSIONS R"(, "cl_khr_fp64"],
      "features": ["__opencl_c_images"],
      "macros": {"__SPIR__": "1", "__SPIR64__": "1"}})"},
};

}  // namespace

std::span<const ShippedProfile> shipped_profiles() {
  return profiles;
}

}  // namespace clpc::compiler::checks
