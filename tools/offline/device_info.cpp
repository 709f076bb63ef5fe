#include "tools/offline/device_info.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <regex>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "devices/extensions.hpp"
#include "devices/gpu_rules.hpp"
#include "devices/profiles.hpp"
#include "source/reading.hpp"

namespace clpc::tools {
namespace {

/// The file has only the name of an NVIDIA GPU. The first match decides.
constexpr std::pair<const char*, unsigned> nvidia_products[] = {
    {R"(GeForce RTX 50\d\d|RTX PRO .* Blackwell)", 120},
    {R"(\bG?B[12]00\b)", 100},
    {R"(\bG?H(20|[128]00)\b)", 90},
    {R"(GeForce RTX 40\d\d|\bAda\b|\bL(4|20|40S?)\b)", 89},
    {R"(GeForce RTX 30\d\d|RTX A\d+|\bA(2|10G?|16|40)\b)", 86},
    {R"(\bA(30|[18]00)\b)", 80},
    {R"(GeForce RTX 20\d\d|GTX 16\d\d|Quadro RTX|TITAN RTX|\bT4\b)", 75},
    {R"(\bG?V100|TITAN V\b)", 70},
    {R"(GTX 10\d\d|\bP40?\b)", 61},
    {R"(\bG?P100\b)", 60},
};

/// Lines of `KEY=VALUE` or `KEY="VALUE"`, and comments.
std::map<std::string, std::string> read_pairs(const std::string& path) {
  std::map<std::string, std::string> pairs;
  for (const std::string& line : base::split(source::normalised(source::read_source(path)), "\n")) {
    const std::string text = base::trimmed(line);
    if (text.empty() || text.starts_with('#')) {
      continue;
    }
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) {
      throw base::setup_failure(fmt::format("in '{}', '{}' is not KEY=VALUE", path, text));
    }
    std::string value = text.substr(equals + 1);
    std::erase(value, '"');
    pairs[text.substr(0, equals)] = value;
  }
  return pairs;
}

void assume_features(devices::Description& device) {
  const auto has = [&](const char* name) {
    return std::ranges::count(device.extensions, name) != 0;
  };
  std::erase_if(device.features, [&](const std::string& feature) {
    return device.opencl_version < 200 || (!device.has_images && feature.ends_with("_images"));
  });
  if (device.has_images) {
    device.features.emplace_back("__opencl_c_images");
  }
  // The suite asks the device itself which of them to test.
  for (const std::string& feature : base::split(devices::float_atomic_features)) {
    if (has("cl_ext_float_atomics") && (has("cl_khr_fp16") || !base::contains(feature, "fp16")) &&
        (has("cl_khr_fp64") || !base::contains(feature, "fp64"))) {
      device.features.push_back(feature);
    }
  }
  for (const auto& [extension, feature] : devices::implied_features) {
    if (has(extension)) {
      device.features.emplace_back(feature);
    }
  }
}

void recognise_gpu(devices::Description& device, bool is_nvidia) {
  if (is_nvidia || device.name.starts_with("gfx")) {
    device.type = "gpu";
    device.platform_name = is_nvidia ? devices::nvidia_platform : devices::amd_platform;
  }
  for (const auto& [pattern, capability] : nvidia_products) {
    if (is_nvidia && device.architecture == 0 &&
        std::regex_search(device.name, std::regex{pattern})) {
      device.architecture = capability;
    }
  }
}

}  // namespace

devices::Description read_device_info(const std::string& path) {
  std::map<std::string, std::string> pairs = read_pairs(path);
  const auto expect = [&](const char* key, bool is_valid, const char* form) {
    if (!is_valid) {
      throw base::setup_failure(
          fmt::format("in '{}', {} must be {}, not '{}'", path, key, form, pairs[key]));
    }
  };
  const std::string bits = pairs["CL_DEVICE_ADDRESS_BITS"];
  expect("CL_DEVICE_ADDRESS_BITS", bits == "32" || bits == "64", "32 or 64");
  const std::string version = pairs["CL_DEVICE_VERSION"];
  std::smatch numbers;
  expect("CL_DEVICE_VERSION",
         std::regex_search(version, numbers, std::regex{R"(^OpenCL (\d)\.(\d))"}),
         "like 'OpenCL 3.0'");

  const bool is_nvidia = base::has_word(version, "CUDA");
  devices::Description device =
      devices::shipped_profile(is_nvidia ? "nvidia" : devices::default_profile);
  device.name = pairs["CL_DEVICE_NAME"];
  device.address_bits = std::stoul(bits);
  device.opencl_version = 100 * std::stoul(numbers[1]) + 10 * std::stoul(numbers[2]);
  device.extensions = base::split(pairs["CL_DEVICE_EXTENSIONS"]);
  device.has_images = pairs["CL_DEVICE_IMAGE_SUPPORT"] != "0";
  for (const std::string& language : base::split(pairs["CL_DEVICE_IL_VERSION"])) {
    if (constexpr std::string_view prefix = "SPIR-V_"; language.starts_with(prefix)) {
      device.spirv_versions.push_back(language.substr(prefix.size()));
    }
  }
  assume_features(device);
  recognise_gpu(device, is_nvidia);
  return device;
}

}  // namespace clpc::tools
