#include "devices/driver_settings.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "devices/gpu_rules.hpp"

namespace clpc::devices {
namespace {

/// Each is a list of how names start.
struct DriverVariables {
  const char* platform;
  const char* changing_code;
  /// These change no code, but images that hold their variables as plain text list them too.
  const char* also_listed = "";
};

constexpr DriverVariables variables_of_drivers[] = {
    {"Portable Computing Language",
     "POCL_BITCODE_FINALIZER POCL_EXTRA_BUILD_FLAGS POCL_FORCE_PARALLEL_OUTER_LOOP "
     "POCL_FULL_REPLICATION_THRESHOLD POCL_IGNORE_CL_STD POCL_KERNELLIB_NAME POCL_LLVM_ "
     "POCL_OFFLINE_COMPILE POCL_PREGION_ POCL_VECTORIZER_FORCE POCL_VECTORIZER_PREFER "
     "POCL_WILOOPS_ POCL_WORK_GROUP_"},
    {"Intel", "CL_CONFIG_", "CL_CONFIG_ IGC_ NEO"},
    {"Oclgrind", "OCLGRIND_BUILD_OPTIONS OCLGRIND_INTERACTIVE"},
    // HSA_OVERRIDE_GFX_VERSION changes the device's name, on which every image is matched.
    {"AMD",
     "AMD_COMGR_DRIVER_OPTIONS AMD_GPU_FORCE_SINGLE_FP_DENORM AMD_OCL_BUILD_OPTIONS "
     "AMD_OCL_LINK_OPTIONS AMD_OCL_SUBST_OBJFILE GPU_ENABLE_LC GPU_ENABLE_WAVE32_MODE "
     "GPU_ENABLE_WGP_MODE",
     "AMD_OCL_ GPU_ENABLE_ HSA_OVERRIDE_"},
    {"Clover", "CLOVER_"},
    {"rusticl", "RUSTICL_"},
    {"clvk", "CLVK_"},
};

/// Those keys of the driver for Intel's GPUs that reach its compiler's options or macros. Release
/// builds read most only under NEOReadDebugKeys, but no query tells which kind of build this is.
constexpr const char* intel_keys =
    "DisableForceToStateless DisableStatelessToStatefulOptimization "
    "EnableStatelessToStatefulBufferOffsetOpt FP64_EMULATION ForceAutoGrfCompilationMode "
    "ForceDefaultGrfCompilationMode ForceLargeGrfCompilationMode ForceOCL21FeaturesSupport "
    "ForceOCLVersion InjectApiBuildOptions InjectInternalBuildOptions OverrideDefaultFP64Settings "
    "UseBindlessMode";
constexpr const char* intel_key_prefixes[] = {"", "NEO_", "NEO_OCL_"};

std::string name_of_setting(const std::string& setting) {
  return setting.substr(0, setting.find('='));
}

Names variables_but_places(const std::string& prefixes) {
  Names variables = base::variables_starting_with(prefixes);
  variables.erase(std::remove_if(variables.begin(), variables.end(), names_a_place),
                  variables.end());
  return variables;
}

Names sorted_union(Names first, const Names& second) {
  first.insert(first.end(), second.begin(), second.end());
  std::sort(first.begin(), first.end());
  first.erase(std::unique(first.begin(), first.end()), first.end());
  return first;
}

Names spellings_of_intel_keys() {
  Names names;
  for (const char* prefix : intel_key_prefixes) {
    for (const std::string& key : base::split(intel_keys)) {
      names.push_back(prefix + key);
    }
  }
  return names;
}

/// The driver takes lines of `KEY = VALUE` from the first of these files in the current folder.
Names settings_in_intel_file() {
  for (const char* path : {"igdrcl.config", "neo.config"}) {
    const base::File file = base::open_file(path, "r");
    if (!file) {
      continue;
    }
    std::string text;
    for (int c = std::fgetc(file.get()); c != EOF; c = std::fgetc(file.get())) {
      text += static_cast<char>(c);
    }
    const Names keys = spellings_of_intel_keys();
    Names settings;
    for (const std::string& line : base::split(text, "\n")) {
      const std::size_t equals = line.find('=');
      const std::string key = base::trimmed(line.substr(0, equals));
      if (equals != std::string::npos && std::count(keys.begin(), keys.end(), key) != 0) {
        settings.push_back(key + " in " + path + "=" + base::trimmed(line.substr(equals + 1)));
      }
    }
    return settings;
  }
  return {};
}

DriverVariables variables_of(const Description& device) {
  for (const DriverVariables& driver : variables_of_drivers) {
    if (base::starts_with(device.platform_name, driver.platform)) {
      return driver;
    }
  }
  return {"", ""};
}

}  // namespace

bool names_a_place(const std::string& variable) {
  return base::has_word("POCL_CACHE_DIR NEO_CACHE_DIR CLVK_CACHE_DIR CL_CONFIG_TBB_DLL_PATH",
                        name_of_setting(variable));
}

Names intel_compiler_variables() {
  return base::variables_starting_with("IGC_");
}

Names intel_driver_variables() {
  return base::variables_starting_with(base::join(spellings_of_intel_keys(), "= ") + "=");
}

Names code_settings(const Description& device) {
  if (is_gpu_of(device, intel_platform)) {
    return sorted_union(sorted_union(intel_compiler_variables(), intel_driver_variables()),
                        settings_in_intel_file());
  }
  return variables_but_places(variables_of(device).changing_code);
}

std::string settings_digest(const Names& settings) {
  return settings.empty() ? "" : base::digest(base::join(settings, "\n"));
}

std::string test_settings(const std::string& stored, const Description& device) {
  const Names settings = code_settings(device);
  if (stored == settings_digest(settings)) {
    return {};
  }
  // Earlier releases stored the variables themselves.
  const Names listed = variables_but_places(variables_of(device).also_listed);
  if (stored == base::join(settings, " ") ||
      stored == base::join(sorted_union(settings, listed), " ")) {
    return {};
  }
  Names names;
  std::transform(settings.begin(), settings.end(), std::back_inserter(names), name_of_setting);
  return std::string{"it is for the driver's variables "} +
         (stored.empty() ? "at their defaults" : "as they were set when it was built") +
         ", and this process sets " + (names.empty() ? "none" : base::join(names, ", "));
}

}  // namespace clpc::devices
