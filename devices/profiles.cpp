#include "devices/profiles.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "devices/extensions.hpp"
#include "devices/vendors.hpp"

namespace clpc::devices {
namespace {

void add(Names& names, const char* words) {
  for (std::string& word : base::split(words)) {
    names.push_back(std::move(word));
  }
}

Description opencl_1_2() {
  Description device;
  device.opencl_version = 120;
  add(device.language_versions, "1.0 1.1 1.2");
  add(device.errors, "implicit-int");
  device.limits = {32768, 65536, 8, 1024, 1, {1, 1, 1}};
  add(device.extensions,
      "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "
      "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
      "cl_khr_local_int32_extended_atomics");
  return device;
}

Description opencl_3_0() {
  Description device = opencl_1_2();
  device.opencl_version = 300;
  add(device.language_versions, "3.0");
  return device;
}

Description embedded() {
  Description device = opencl_3_0();
  device.profile = "EMBEDDED_PROFILE";
  device.address_bits = 32;
  device.limits = {1024, 1024, 4, 256, 1, {1, 1, 1}};
  return device;
}

/// What every desktop driver has.
Description driver_of(const char* vendor, unsigned version, const char* later_languages,
                      Resources limits) {
  Description device = opencl_1_2();
  device.vendor = device.platform_vendor = vendor;
  device.opencl_version = version;
  device.limits = std::move(limits);
  add(device.language_versions, later_languages);
  add(device.extensions,
      "cl_khr_3d_image_writes cl_khr_int64_base_atomics cl_khr_int64_extended_atomics");
  return device;
}

/// What Intel's compilers and AMD's have of OpenCL C 2.0.
constexpr const char* version_2_features =
    "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst "
    "__opencl_c_atomic_scope_all_devices __opencl_c_atomic_scope_device "
    "__opencl_c_generic_address_space __opencl_c_images __opencl_c_program_scope_global_variables "
    "__opencl_c_read_write_images __opencl_c_subgroups __opencl_c_work_group_collective_functions";

Description with_version_2(Description device) {
  add(device.extensions, "cl_khr_depth_images cl_khr_fp16 cl_khr_fp64 cl_khr_subgroups");
  add(device.features, version_2_features);
  add(device.features, "__opencl_c_device_enqueue __opencl_c_pipes");
  return device;
}

Description desktop() {
  return with_version_2(
      driver_of("", 300, "2.0 3.0", {49152, 65536, 8, 1024, 1024, {1024, 1024, 64}}));
}

Description nvidia() {
  Description device =
      driver_of("nvidia", 300, "3.0", {49152, 65536, 9, 32764, 1024, {1024, 1024, 64}});
  add(device.extensions,
      "cl_khr_fp64 cl_nv_pragma_unroll cl_clang_storage_class_specifiers cl_khr_gl_sharing "
      "cl_khr_icd cl_khr_select_fprounding_mode");
  add(device.features, "__opencl_c_images");
  add(device.unlisted_extensions, "cl_khr_fp16");
  device.errors = {};
  device.faults = {"variadic-macros"};
  device.macros = {{"__NVPTX__", "1"},
                   {"__NV_64_BIT_POINTERS", "1"},
                   {"__NV_CL_C_VERSION", "__OPENCL_C_VERSION__"},
                   {"__NV_CL_C_VERSION_1_0", "100"},
                   {"__NV_CL_C_VERSION_1_1", "110"},
                   {"__NV_CL_C_VERSION_1_2", "120"},
                   {"__NV_CL_C_VERSION_2_0", "200"},
                   {"__NV_CL_C_VERSION_3_0", "300"},
                   {"__NV_HAVE_VEC3", "1"},
                   {"__ROUNDING_MODE__", "rte"}};
  return device;
}

/// ROCm's compilers have these up to 7.1.
void set_wave_size(Description& device, const char* size) {
  device.macros["__AMDGCN_WAVEFRONT_SIZE"] = device.macros["__AMDGCN_WAVEFRONT_SIZE__"] = size;
}

Description amd() {
  Description device =
      with_version_2(driver_of("amd", 200, "2.0", {65536, 0, 8, 1024, 1024, {1024, 1024, 1024}}));
  add(device.extensions,
      "cl_amd_assembly_program cl_amd_copy_buffer_p2p cl_amd_device_attribute_query "
      "cl_amd_media_ops cl_amd_media_ops2 cl_khr_gl_sharing cl_khr_image2d_from_buffer");
  device.macros = {{"__AMD__", "1"}, {"__AMDGCN__", "1"}, {"__AMDGPU__", "1"}};
  set_wave_size(device, "64");
  return device;
}

Description intel(unsigned version, const char* later_languages, Resources limits) {
  Description device = driver_of("intel", version, later_languages, std::move(limits));
  add(device.extensions, "cl_ext_float_atomics cl_intel_required_subgroup_size cl_intel_subgroups");
  add(device.extensions,
      "cl_intel_subgroups_char cl_intel_subgroups_long cl_intel_subgroups_short "
      "cl_khr_depth_images cl_khr_extended_bit_ops cl_khr_fp16 cl_khr_integer_dot_product "
      "cl_khr_subgroup_ballot cl_khr_subgroup_clustered_reduce cl_khr_subgroup_extended_types "
      "cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_non_uniform_vote "
      "cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative");
  add(device.features, version_2_features);
  add(device.features,
      "__opencl_c_integer_dot_product_input_4x8bit "
      "__opencl_c_integer_dot_product_input_4x8bit_packed");
  device.macros = {{"__SPIR__", "1"}, {"__SPIR64__", "1"}};
  return device;
}

Description intel_gpu() {
  Description device = intel(300, "2.0 3.0", {65536, 0, 8, 2048, 512, {512, 512, 512}});
  add(device.extensions, "cl_khr_subgroups");
  add(device.features,
      "__opencl_c_ext_fp32_global_atomic_add __opencl_c_ext_fp32_local_atomic_add "
      "__opencl_c_ext_fp32_global_atomic_min_max __opencl_c_ext_fp32_local_atomic_min_max");
  return device;
}

Description intel_cpu() {
  Description device =
      intel(310, "2.0 3.0 3.1", {262144, 131072, 480, 3840, 8192, {8192, 8192, 8192}});
  add(device.extensions,
      "cl_intel_subgroup_local_block_io cl_khr_fp64 cl_khr_kernel_clock cl_khr_subgroup_rotate");
  add(device.features, "__opencl_c_device_enqueue __opencl_c_pipes");
  add(device.features, float_atomic_features);
  device.faults = {"wrapping-loop"};
  device.errors = base::split(disputed_warnings);
  return device;
}

Description pocl() {
  Description device =
      driver_of("pocl", 300, "3.0", {524288, 524288, 8, 1024, 4096, {4096, 4096, 4096}});
  add(device.extensions, "cl_khr_fp64");
  add(device.features,
      "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst "
      "__opencl_c_atomic_scope_device __opencl_c_images __opencl_c_read_write_images");
  device.macros = {{"POCL_DEVICE_ADDRESS_BITS", "64"}};
  device.errors = {"int-conversion"};
  return device;
}

Description adreno() {
  Description device = opencl_3_0();
  device.vendor = device.platform_vendor = "qualcomm";
  device.limits = {32768, 65536, 8, 1024, 1024, {1024, 1024, 1024}};
  add(device.language_versions, "2.0");
  add(device.extensions,
      "cl_khr_3d_image_writes cl_khr_depth_images cl_khr_fp16 cl_khr_mipmap_image "
      "cl_khr_srgb_image_writes cl_khr_subgroups cl_qcom_reqd_sub_group_size");
  add(device.features, version_2_features);
  return device;
}

Description mali() {
  Description device =
      driver_of("arm", 300, "2.0 3.0", {32768, 0, 128, 1024, 1024, {1024, 1024, 1024}});
  add(device.spirv_versions, "1.0");
  add(device.extensions,
      "cl_khr_depth_images cl_khr_extended_bit_ops cl_khr_fp16 cl_khr_integer_dot_product "
      "cl_khr_subgroup_ballot cl_khr_subgroup_clustered_reduce cl_khr_subgroup_extended_types "
      "cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_non_uniform_vote "
      "cl_khr_subgroup_rotate cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative "
      "cl_khr_subgroups");
  add(device.features, version_2_features);
  add(device.features,
      "__opencl_c_device_enqueue __opencl_c_pipes __opencl_c_integer_dot_product_input_4x8bit "
      "__opencl_c_integer_dot_product_input_4x8bit_packed");
  return device;
}

Description rusticl() {
  Description device = opencl_3_0();
  device.limits = {32768, 67108864, 16, 4096, 1024, {1024, 1024, 1024}};
  add(device.spirv_versions, "1.0 1.1 1.2 1.3 1.4");
  add(device.extensions,
      "cl_khr_3d_image_writes cl_khr_depth_images cl_khr_integer_dot_product "
      "cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative");
  add(device.features,
      "__opencl_c_images __opencl_c_integer_dot_product_input_4x8bit "
      "__opencl_c_integer_dot_product_input_4x8bit_packed __opencl_c_read_write_images "
      "__opencl_c_subgroups");
  return device;
}

Description oclgrind() {
  Description device = driver_of("", 120, "", {32768, 65536, 1024, 1024, 1024, {1024, 1024, 1024}});
  add(device.extensions, "cl_khr_fp64");
  add(device.features, "__opencl_c_images");
  device.macros = {{"__SPIR__", "1"}, {"__SPIR64__", "1"}};
  device.errors = {};
  return device;
}

}  // namespace

const std::vector<ShippedProfile>& shipped_profiles() {
  static const std::vector<ShippedProfile> profiles{
      {"desktop",
       "the default: what the spirv target assumes, within the limits of both nvidia and amd",
       desktop},
      {"opencl-1.2", "the OpenCL specification's minimum for a full-profile 1.2 device",
       opencl_1_2},
      {"opencl-3.0", "the OpenCL specification's minimum for a full-profile 3.0 device",
       opencl_3_0},
      {"embedded", "the OpenCL specification's minimum for an embedded-profile 3.0 device",
       embedded},
      {"nvidia", "measured on an H100 with NVIDIA's driver 580.178.04", nvidia},
      {"amd",
       "not measured: ROCm's source (ROCm/clr, rocclr/device/rocm) and published clinfo output",
       amd},
      {"intel-gpu",
       "Xe-LP: features measured with ocloc 22.43 for tgllp, limits from published clinfo output",
       intel_gpu},
      {"adreno", "not measured: published clinfo output of an Adreno 650 and a 730", adreno},
      {"mali", "not measured: published clinfo output of a Mali-G610", mali},
      {"intel-cpu", "measured on Intel's CPU runtime 2026.22.10", intel_cpu},
      {"pocl", "measured on PoCL 3.1 on an AMD EPYC; its memory sizes follow the processor's cache",
       pocl},
      {"rusticl", "measured on Mesa 25.0.7, with its llvmpipe device", rusticl},
      {"oclgrind", "measured on Oclgrind 21.10", oclgrind},
  };
  return profiles;
}

Description shipped_profile(const std::string& name) {
  Names names;
  for (const ShippedProfile& each : shipped_profiles()) {
    if (each.name == name) {
      Description device = each.describe();
      device.name = name;
      return device;
    }
    names.emplace_back(each.name);
  }
  throw base::setup_failure("unknown profile '" + name + "'; give a .json file, or one of " +
                            base::join(names, ", "));
}

Description completed_by_profile(Description device) {
  const Vendor* vendor = find_vendor(device.platform_vendor);
  const std::string driver = vendor != nullptr ? vendor->name : "";
  if (driver == "nvidia" || driver == "amd" || driver == "intel") {
    const char* kind = driver != "intel" ? "" : device.is_gpu() ? "-gpu" : "-cpu";
    const Description shipped = shipped_profile(driver + kind);
    device.macros = shipped.macros;
    device.faults = shipped.faults;
    device.unlisted_extensions = shipped.unlisted_extensions;
    device.errors = shipped.errors;
  }
  if (driver == "amd" && device.is_gpu()) {
    set_wave_size(device, base::starts_with(device.name, "gfx1") ? "32" : "64");
    // AMD's driver reports 256, but runs a kernel that requires up to the limit of one dimension.
    device.limits.work_group_size =
        std::max(device.limits.work_group_size, device.limits.work_items_in(0));
  }
  return device;
}

}  // namespace clpc::devices
