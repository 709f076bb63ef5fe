#include "devices/identity.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/packing.hpp"
#include "base/text.hpp"

namespace clpc::devices {
namespace {

/// How the names start of the variables that change a driver's code, by how its platform's does.
constexpr std::pair<const char*, const char*> code_variables[] = {
    {"Portable Computing Language",
     "POCL_BITCODE_FINALIZER POCL_EXTRA_BUILD_FLAGS POCL_FORCE_PARALLEL_OUTER_LOOP "
     "POCL_FULL_REPLICATION_THRESHOLD POCL_IGNORE_CL_STD POCL_KERNELLIB_NAME POCL_LLVM_ "
     "POCL_OFFLINE_COMPILE POCL_PREGION_ POCL_VECTORIZER_FORCE POCL_VECTORIZER_PREFER "
     "POCL_WILOOPS_ POCL_WORK_GROUP_"},
    {"Intel", "CL_CONFIG_ IGC_ NEO"},
    {"Oclgrind", "OCLGRIND_BUILD_OPTIONS OCLGRIND_INTERACTIVE"},
    {"AMD", "AMD_OCL_ AMD_COMGR_DRIVER_OPTIONS GPU_ENABLE_ HSA_OVERRIDE_"},
    {"Clover", "CLOVER_"},
    {"rusticl", "RUSTICL_"},
    {"clvk", "CLVK_"},
};

/// Where a driver keeps its cache and finds its threads' library changes no code.
Names without_places(Names variables) {
  const auto is_place = [](const std::string& each) {
    return base::has_word("POCL_CACHE_DIR NEO_CACHE_DIR CLVK_CACHE_DIR CL_CONFIG_TBB_DLL_PATH",
                          each.substr(0, each.find('=')));
  };
  variables.erase(std::remove_if(variables.begin(), variables.end(), is_place), variables.end());
  return variables;
}

std::string variables_for(const Description& device) {
  for (const auto& [platform, prefixes] : code_variables) {
    if (base::starts_with(device.platform_name, platform)) {
      return base::join(without_places(base::variables_starting_with(prefixes)), " ");
    }
  }
  return {};
}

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
    {"driver_variables", variables_for, "driver's variables"},
};

}  // namespace

std::vector<bundle::Setting> driver_identity(const Description& device) {
  std::vector<bundle::Setting> conditions;
  for (const IdentityPart& part : identity_parts) {
    conditions.push_back({part.condition, part.value(device)});
  }
  return conditions;
}

std::optional<std::string> test_identity(const bundle::Setting& condition,
                                         const Description& device) {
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
  return without_places(base::variables_starting_with(
      "AMD_ CL_ CLOVER_ CLVK_ GPU_ HSA_OVERRIDE_ IGC_ NEO OCLGRIND_ POCL_ RUSTICL_"));
}

std::string build_identity(const Description& device) {
  const Resources& limits = device.limits;
  return base::pack(driver_identity(device), limits.local_memory, limits.constant_memory,
                    limits.constant_arguments, limits.argument_size, limits.work_group_size,
                    limits.work_item_sizes, driver_variables());
}

}  // namespace clpc::devices
