#pragma once

#include <string>
#include <string_view>

#include "devices/description.hpp"

namespace clpc::detail {

/// One of clpc's SPIR-V modules, as the device's driver should get it. On some drivers, that makes
/// `a * b + c` round as it does from source, and run as fast.
std::string with_contractions(std::string_view module, const devices::Description& device);

}  // namespace clpc::detail
