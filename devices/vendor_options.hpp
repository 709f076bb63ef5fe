// Build options that only one vendor's driver takes.
#pragma once

#include <string>

#include "devices/description.hpp"

namespace clpc::devices {

/// As in `vendors`; empty for an option that is no vendor's.
std::string vendor_of_option(const std::string& option);

/// False for a vendor's option, unless the device is a GPU under that vendor's driver.
bool is_option_for(const std::string& option, const Description& device);

/// The options that spaces separate, without those of other vendors than this one.
std::string options_for(const std::string& options, const std::string& vendor);
std::string options_for(const std::string& options, const Description& device);

}  // namespace clpc::devices
