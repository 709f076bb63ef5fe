#include "devices/driver_settings.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"
#include "devices/drivers.hpp"

namespace clpc::devices {
namespace {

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
  if (has_quirk(device, Quirk::reads_intel_keys)) {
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
