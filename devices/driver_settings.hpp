// The variables and files by which a user changes the code that a driver makes.
#pragma once

#include "devices/description.hpp"

namespace clpc::devices {

/// The name of the condition that holds an image's settings.
inline constexpr const char* settings_condition = "driver_variables";

/// Where a driver keeps its cache and finds its threads' library changes no code.
bool names_a_place(const std::string& variable);

/// Each `NAME=VALUE` that changes the code of the device's driver in this process, sorted.
Names code_settings(const Description& device);

/// The variables among those for Intel's GPUs, apart: the compiler reads the first kind wherever it
/// runs, and only the driver is sure to read the second.
Names intel_compiler_variables();
Names intel_driver_variables();

/// What an image stores of its settings, whose values may be private. Empty if there are none.
std::string settings_digest(const Names& settings);

/// Why code that was made under the `stored` settings is not what the driver would make now. Empty
/// if it is.
std::string test_settings(const std::string& stored, const Description& device);

}  // namespace clpc::devices
