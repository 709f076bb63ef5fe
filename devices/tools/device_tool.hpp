// Running clpc-device. Drivers never load into clpc, since they bring their own LLVM.
#pragma once

#include <ostream>
#include <string>
#include <vector>
#include "base/process/findings.hpp"
#include "devices/description.hpp"

namespace clpc::devices {

/// Beside this program, or else on `PATH`. Throws if it is missing.
std::string device_tool_path();

/// Copies what it prints to `log`, but throws its error, with its exit status.
void run_device_tool(std::vector<std::string> arguments, std::ostream& log);

/// The machine, with the devices that match the selector. Warns of drivers that cannot start. Notes
/// all that decides what those drivers build, as functions of installed.hpp do.
Machine survey_drivers(const std::string& selector, unsigned timeout_seconds, std::ostream& log);

/// Notes and gives the settings that a vendor's offline compiler may share with its driver.
std::string settings_of_drivers();

/// As `process::ask`, for the two functions above too.
void ask(const process::Question& question);

}  // namespace clpc::devices
