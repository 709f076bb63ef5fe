#include "devices/drivers.hpp"

#include <initializer_list>

#include "base/text.hpp"

namespace clpc::devices {
namespace {

constexpr unsigned bits_of(std::initializer_list<Quirk> quirks) {
  unsigned bits = 0;
  for (const Quirk quirk : quirks) {
    bits |= 1U << static_cast<unsigned>(quirk);
  }
  return bits;
}

struct Driver {
  /// How its platform's name starts.
  const char* platform;
  bool is_only_for_gpus;
  unsigned quirks;
  DriverVariables variables = {};
};

constexpr DriverVariables intel_variables{"CL_CONFIG_", "CL_CONFIG_ IGC_ NEO"};

/// The first that matches counts.
constexpr Driver drivers[] = {
    {"Portable Computing Language",
     false,
     bits_of({Quirk::caches_by_itself, Quirk::compiles_at_launch, Quirk::needs_image_macro,
              Quirk::lists_root_devices, Quirk::frees_samplers_early,
              Quirk::links_with_argument_info, Quirk::is_better_with_source,
              Quirk::takes_mad_for_a_call}),
     {"POCL_BITCODE_FINALIZER POCL_EXTRA_BUILD_FLAGS POCL_FORCE_PARALLEL_OUTER_LOOP "
      "POCL_FULL_REPLICATION_THRESHOLD POCL_IGNORE_CL_STD POCL_KERNELLIB_NAME POCL_LLVM_ "
      "POCL_OFFLINE_COMPILE POCL_PREGION_ POCL_VECTORIZER_FORCE POCL_VECTORIZER_PREFER "
      "POCL_WILOOPS_ POCL_WORK_GROUP_"}},
    {"NVIDIA CUDA", false, bits_of({Quirk::caches_by_itself, Quirk::gives_ptx})},
    {"Intel(R) OpenCL", true, bits_of({Quirk::reads_intel_keys}), intel_variables},
    {"Intel", false,
     bits_of({Quirk::skips_equal_rebuild, Quirk::mixes_steps, Quirk::needs_real_working_folder,
              Quirk::is_better_with_source, Quirk::takes_mad_for_a_call}),
     intel_variables},
    {"Oclgrind",
     false,
     bits_of({Quirk::takes_one_thread, Quirk::needs_thread_locals, Quirk::quotes_physical_lines}),
     {"OCLGRIND_BUILD_OPTIONS OCLGRIND_INTERACTIVE"}},
    // HSA_OVERRIDE_GFX_VERSION changes the device's name, on which every image is matched.
    {"AMD",
     false,
     bits_of({Quirk::assumes_partial_groups}),
     {"AMD_COMGR_DRIVER_OPTIONS AMD_GPU_FORCE_SINGLE_FP_DENORM AMD_OCL_BUILD_OPTIONS "
      "AMD_OCL_LINK_OPTIONS AMD_OCL_SUBST_OBJFILE GPU_ENABLE_LC GPU_ENABLE_WAVE32_MODE "
      "GPU_ENABLE_WGP_MODE",
      "AMD_OCL_ GPU_ENABLE_ HSA_OVERRIDE_"}},
    {"Clover", false, 0, {"CLOVER_"}},
    {"rusticl", false, 0, {"RUSTICL_"}},
    {"clvk", false, 0, {"CLVK_"}},
};

Driver driver_of(const Description& device) {
  for (const Driver& driver : drivers) {
    if (base::starts_with(device.platform_name, driver.platform) &&
        (!driver.is_only_for_gpus || device.is_gpu())) {
      return driver;
    }
  }
  return {"", false, 0};
}

}  // namespace

bool has_quirk(const Description& device, Quirk quirk) {
  return (driver_of(device).quirks & bits_of({quirk})) != 0;
}

DriverVariables variables_of(const Description& device) {
  return driver_of(device).variables;
}

}  // namespace clpc::devices
