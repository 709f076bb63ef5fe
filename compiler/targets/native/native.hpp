#pragma once

#include <set>

#include "targets/target.hpp"

namespace clpc::compiler {

/// The argument is a device selector, or empty for every device.
TargetFactory make_native;

/// The JSON of the matching devices, as `clpc devices` prints it. Empty unless the target is
/// `native`.
std::string installed_devices(const Target& target);

/// The files and folders that change when a driver is installed, upgraded or removed. None unless
/// the target is `native`.
std::set<std::string> installed_driver_files(const Target& target);

}  // namespace clpc::compiler
