// What decides which machine code a driver makes of a program.
#pragma once

#include "bundle/contents.hpp"
#include "devices/description.hpp"

namespace clpc::devices {

/// The conditions that hold only for this device under this very driver, as this process has set it
/// up. Drivers are known to accept another's binary and then compute wrong results. Native images
/// and the machine's cache are both matched on these.
std::vector<bundle::Setting> driver_identity(const Description& device);

/// Why such a condition does not hold, which is empty if it does. Nothing for any other condition.
std::optional<std::string> test_identity(const bundle::Setting& condition,
                                         const Description& device);

/// Each `NAME=VALUE` in this process that may concern any driver.
Names driver_variables();

/// Also changes with what only a build needs to be right about, such as the device's limits.
std::string build_identity(const Description& device);

}  // namespace clpc::devices
