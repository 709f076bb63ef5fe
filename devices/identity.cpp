#include "devices/identity.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/packing.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"
#include "devices/driver_settings.hpp"

namespace clpc::devices {
namespace {

/// Virtual machines give one name to processors that differ, which these show.
std::string vector_widths(const Description& device) {
  return std::to_string(device.int_vector_width) + " " + std::to_string(device.float_vector_width);
}

/// Of text alone, so that it is the same on every host.
std::string features_digest(const Description& device) {
  return base::digest(
      base::join({base::join(device.extensions, " "), base::join(device.features, " "),
                  std::to_string(device.vendor_id), std::to_string(device.address_bits)},
                 "\n"));
}

template <std::string Description::* field>
std::string text_in(const Description& device) {
  return device.*field;
}

struct IdentityPart {
  const char* condition;
  std::string (*value)(const Description&);
  const char* label;
};

constexpr IdentityPart identity_parts[] = {
    {"platform_name", text_in<&Description::platform_name>, "platform"},
    {"device_name", text_in<&Description::name>, "device"},
    {"driver_version", text_in<&Description::driver_version>, "driver version"},
    {"platform_version", text_in<&Description::platform_version>, "platform version"},
    {"device_version", text_in<&Description::version>, "device version"},
    {"vector_widths", vector_widths, "vector widths"},
    {"features_digest", features_digest, "extensions and features with the digest"},
};

}  // namespace

std::vector<bundle::Setting> driver_identity(const Description& device) {
  std::vector<bundle::Setting> conditions;
  for (const IdentityPart& part : identity_parts) {
    conditions.push_back({part.condition, part.value(device)});
  }
  conditions.push_back({settings_condition, settings_digest(code_settings(device))});
  return conditions;
}

std::optional<std::string> test_identity(const bundle::Setting& condition,
                                         const Description& device) {
  if (condition.name == settings_condition) {
    return test_settings(condition.value, device);
  }
  for (const IdentityPart& part : identity_parts) {
    if (condition.name == part.condition) {
      const std::string actual = part.value(device);
      return actual == condition.value ? ""
                                       : std::string{"it is for the "} + part.label + " '" +
                                             condition.value + "', not '" + actual + "'";
    }
  }
  return std::nullopt;
}

Names driver_variables() {
  Names variables = base::variables_starting_with(
      "AMD_ CL_ CLOVER_ CLVK_ GPU_ HSA_OVERRIDE_ IGC_ NEO_ NEOReadDebugKeys OCLGRIND_ POCL_ "
      "RUSTICL_");
  variables.erase(std::remove_if(variables.begin(), variables.end(), names_a_place),
                  variables.end());
  return variables;
}

std::string build_identity(const Description& device) {
  const Resources& limits = device.limits;
  return base::pack(driver_identity(device), limits.local_memory, limits.constant_memory,
                    limits.constant_arguments, limits.argument_size, limits.work_group_size,
                    limits.work_item_sizes, driver_variables());
}

}  // namespace clpc::devices
