#include "devices/fit.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"
#include "devices/driver_settings.hpp"
#include "devices/drivers.hpp"
#include "devices/gpu_rules.hpp"
#include "devices/identity.hpp"
#include "devices/vendors.hpp"

namespace clpc::devices {
namespace {

std::string test_spirv(const std::string& version, const Description& device) {
  const std::string versions = base::join(device.spirv_versions, " ");
  // Some drivers list only their latest version, and take the earlier ones too.
  if (!device.spirv_versions.empty() && version <= device.spirv_versions.back()) {
    return {};
  }
  return versions.empty() ? "the device takes no SPIR-V"
                          : "the device takes only SPIR-V " + versions;
}

/// For the macros that the specification ties to a device property.
bool defines(const Description& device, const std::string& macro) {
  if (macro == "__IMAGE_SUPPORT__") {
    return device.has_images;
  }
  if (macro == "__ENDIAN_LITTLE__") {
    return device.is_little_endian;
  }
  if (macro == "__EMBEDDED_PROFILE__") {
    return device.profile == "EMBEDDED_PROFILE";
  }
  return has_macro_for(macro, device);
}

/// No query tells which other macros a compiler predefines, so the compiler itself is asked. The
/// value is a `-cl-std` option, a space and a preprocessor expression.
std::string test_with_compiler(const std::string& test, const Description& device,
                               const CompilerTest& holds) {
  const std::size_t space = test.find(' ');
  const std::string expression = test.substr(space + 1);
  // With no compiler, there is no other branch that the device could have taken.
  return !device.has_compiler || holds(test.substr(0, space), expression)
             ? ""
             : "it assumed " + expression + ", which does not hold in the device's compiler";
}

using Text = const std::string&;
using Test = std::string (*)(Text value, const Description& device);

std::string unless(bool holds, Text objection) {
  return holds ? "" : objection;
}

std::string test_limit(Text amount, const char* unit, std::uint64_t limit) {
  return unless(
      limit == 0 || std::strtoull(amount.c_str(), nullptr, 10) <= limit,
      "it needs " + amount + " " + unit + ", and the device's limit is " + std::to_string(limit));
}

constexpr std::pair<const char*, Test> tests[] = {
    {condition::vendor,
     [](Text vendor, const Description& device) {
       return unless(vendor_of(device) == vendor,
                     "it has the definitions for " + vendor + " devices");
     }},
    {condition::other_vendor,
     [](Text others, const Description& device) {
       const std::string vendor = vendor_of(device);
       return unless(vendor.empty() || !base::has_word(others, vendor),
                     "it lacks the definitions for " + vendor + " devices");
     }},
    {condition::address_bits,
     [](Text bits, const Description& device) {
       const std::string actual = std::to_string(device.address_bits);
       return unless(actual == bits,
                     "it has " + bits + "-bit addresses, and the device has " + actual);
     }},
    {condition::needs,
     [](Text alternatives, const Description& device) {
       const Names names = base::split(alternatives);
       return unless(std::any_of(names.begin(), names.end(),
                                 [&](Text name) { return device.supports(name); }),
                     "it needs " + base::join(names, " or ") + ", which the device lacks");
     }},
    {condition::local_memory,
     [](Text bytes, const Description& device) {
       return test_limit(bytes, "bytes of local memory", device.limits.local_memory);
     }},
    {condition::work_group_size,
     [](Text items, const Description& device) {
       return test_limit(items, "work-items in a group", device.limits.work_group_size);
     }},
    {condition::defined,
     [](Text macro, const Description& device) {
       return unless(defines(device, macro),
                     "it assumed " + macro + ", which the device does not define");
     }},
    {condition::undefined,
     [](Text macro, const Description& device) {
       return unless(!defines(device, macro),
                     "it assumed no " + macro + ", which the device defines");
     }},
    {condition::opencl_version,
     [](Text versions, const Description& device) {
       const std::string actual = std::to_string(device.opencl_version);
       return unless(base::has_word(versions, actual),
                     "it assumed that __OPENCL_VERSION__ is one of " + versions +
                         ", and the device's is " + actual);
     }},
    {condition::never, [](Text reason, const Description&) { return reason; }},
    {condition::spirv, test_spirv},
    {condition::nvidia_cubin, test_nvidia_cubin},
    {condition::nvidia_ptx, test_nvidia_ptx},
    {condition::amd_target, test_amd_target},
    {condition::intel_device, test_intel_device},
};

std::string objection_to(const bundle::Setting& condition, const Description& device,
                         const CompilerTest& holds_in_compiler) {
  if (condition.name == condition::compiler_test) {
    return test_with_compiler(condition.value, device, holds_in_compiler);
  }
  if (std::optional<std::string> objection = test_identity(condition, device)) {
    return *objection;
  }
  for (const auto& [name, test] : tests) {
    if (condition.name == name) {
      return test(condition.value, device);
    }
  }
  return "its condition '" + condition.name + "' needs a newer clpc runtime";
}

/// Machine code that was made without the driver is what the driver makes by default, unless the
/// image says under which settings it was made.
bool assumes_default_settings(const bundle::Image& image) {
  const auto has = [&](const char* name) {
    return std::any_of(image.conditions.begin(), image.conditions.end(),
                       [&](const bundle::Setting& each) { return each.name == name; });
  };
  return (has(condition::amd_target) || has(condition::intel_device)) && !has(settings_condition);
}

std::string first_unmet(const bundle::Variant& variant, const Description& device,
                        const char* names) {
  for (const bundle::Setting& need : variant.needs) {
    std::string objection = base::has_word(names, need.name) ? objection_to(need, device, {}) : "";
    if (!objection.empty()) {
      return objection;
    }
  }
  return {};
}

}  // namespace

std::string unmet_need(const bundle::Variant& variant, const Description& device) {
  return first_unmet(variant, device, "needs local_memory work_group_size");
}

std::string missing_feature(const bundle::Variant& variant, const Description& device) {
  return first_unmet(variant, device, condition::needs);
}

std::string objection_to(const bundle::Image& image, const Description& device,
                         const CompilerTest& holds_in_compiler) {
  for (const bundle::Setting& condition : image.conditions) {
    std::string objection = objection_to(condition, device, holds_in_compiler);
    if (!objection.empty()) {
      return objection;
    }
  }
  return assumes_default_settings(image) ? test_settings("", device) : "";
}

bool comes_after_source(const bundle::Image& image, const Description& device) {
  return image.kind == bundle::ImageKind::spirv && !device.spirv_versions.empty() &&
         has_quirk(device, Quirk::is_better_with_source);
}

}  // namespace clpc::devices
