#include "compiler/frontend/environment.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "devices/extensions.hpp"
#include "devices/gpu_rules.hpp"
#include "devices/profiles.hpp"
#include "devices/vendors.hpp"

namespace clpc::compiler {
namespace {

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

Environment Environment::of(const devices::Description& device) {
  Environment environment;
  environment.address_bits = static_cast<unsigned>(device.address_bits);
  environment.triple = device.address_bits == 32 ? "spirv32" : "spirv64";
  for (const char* macro :
       {"__SPIRV", "__SPIRV__", "__SPIRV32", "__SPIRV32__", "__SPIRV64", "__SPIRV64__"}) {
    environment.macros[macro] = std::nullopt;
  }
  for (const devices::Names* names : {&device.extensions, &device.features}) {
    for (const std::string& name : *names) {
      if (has_macro_for(name, device)) {
        devices::change_extension(environment.extensions, "+" + name);
      }
    }
  }
  if (devices::speaks_ptx(vendor_of(device)) && device.spirv_versions.empty()) {
    environment.allow_inline_ptx();
  }
  for (const std::string& name : device.unlisted_extensions) {
    if (environment.extensions.insert(name).second) {
      environment.unannounced.insert(name);
    }
  }
  environment.errors = {device.errors.begin(), device.errors.end()};
  // Clang leaves it to its caller.
  environment.macros[version_macro] = std::to_string(device.opencl_version);
  if (device.profile != "EMBEDDED_PROFILE") {
    environment.extensions.insert("__opencl_c_int64");
  } else {
    environment.macros["__EMBEDDED_PROFILE__"] = "1";
    if (!device.supports("__opencl_c_int64") && !device.supports("cles_khr_int64")) {
      environment.macros["__opencl_c_int64"] = std::nullopt;
    }
  }
  for (const auto& [name, value] : device.macros) {
    environment.macros[name] = value;
  }
  return environment;
}

void Environment::allow_inline_ptx() {
  triple = address_bits == 32 ? "nvptx-nvidia-nvcl" : "nvptx64-nvidia-nvcl";
  clang_options.emplace_back("-fgnu-keywords");
  macros["__CUDA_ARCH__"] = std::nullopt;
}

Environment Environment::typical() {
  Environment environment = of(devices::shipped_profile(devices::default_profile));
  std::erase_if(environment.macros, [](const auto& macro) { return macro.first != version_macro; });
  return environment;
}

Environment Environment::as_on(const devices::Description& device) const {
  const Environment actual = of(device);
  Environment result = *this;
  for (const std::string& extension : extensions) {
    if (extension.starts_with("cl_") && !extension.starts_with("cl_clang_") &&
        !actual.extensions.contains(extension)) {
      result.unannounced.insert(extension);
    }
  }
  for (const std::string& extension : actual.extensions) {
    result.extensions.insert(extension);
    if (!actual.unannounced.contains(extension)) {
      result.unannounced.erase(extension);
    }
  }
  // In NVIDIA's driver it follows the language.
  if (result.macros[version_macro] != "__OPENCL_C_VERSION__") {
    result.macros[version_macro] = actual.macros.at(version_macro);
  }
  return result;
}

std::set<std::string> Environment::additions(const SourceOptions& options) const {
  std::set<std::string> added = options.language.cpp ? for_cpp : std::set<std::string>{};
  if (options.language.version >= 310) {
    const std::vector<std::string> required = base::split(devices::extensions_of_3_1);
    added.insert(required.begin(), required.end());
  }
  for (const std::string& change : options.extension_changes) {
    devices::change_extension(added, change);
  }
  for (const auto& [extension, feature] : devices::implied_features) {
    if (added.contains(extension) &&
        std::ranges::count(options.extension_changes, std::string{"-"} + feature) == 0) {
      added.insert(feature);
    }
  }
  std::erase_if(added, [&](const std::string& name) {
    return extensions.contains(name) && !unannounced.contains(name);
  });
  return added;
}

MacroOwner owner_of(const std::string& macro, unsigned language_version) {
  if (language_version < 310 && macro == "CL_VERSION_3_1") {
    return MacroOwner::driver;
  }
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
