#include "devices/vendor_options.hpp"

#include "base/text.hpp"
#include "devices/vendors.hpp"

namespace clpc::devices {
namespace {

constexpr std::pair<const char*, const char*> option_prefixes[] = {
    {"-cl-nv-", "nvidia"},
    {"-cl-intel-", "intel"},
    // The specification has this hint, but drivers without sub-groups refuse it.
    {"-cl-no-subgroup-ifp", "intel"},
    {"-cl-arm-", "arm"},
    {"-cl-qcom-", "qualcomm"},
};

std::string gpu_driver_of(const Description& device) {
  const Vendor* vendor = find_vendor(device.platform_vendor);
  return vendor != nullptr && device.is_gpu() ? vendor->name : "";
}

bool is_for_vendor(const std::string& option, const std::string& vendor) {
  const std::string owner = vendor_of_option(option);
  return owner.empty() || owner == vendor;
}

}  // namespace

std::string vendor_of_option(const std::string& option) {
  for (const auto& [prefix, vendor] : option_prefixes) {
    if (base::starts_with(option, prefix)) {
      return vendor;
    }
  }
  return {};
}

bool is_option_for(const std::string& option, const Description& device) {
  return is_for_vendor(option, gpu_driver_of(device));
}

std::string options_for(const std::string& options, const std::string& vendor) {
  Names kept;
  for (const std::string& option : base::split(options)) {
    if (is_for_vendor(option, vendor)) {
      kept.push_back(option);
    }
  }
  return base::join(kept, " ");
}

std::string options_for(const std::string& options, const Description& device) {
  return options_for(options, gpu_driver_of(device));
}

}  // namespace clpc::devices
