// Platforms and devices as `clpc devices` shows them.
#pragma once

#include <ostream>
#include <string>

#include "devices/json/device_json.hpp"

namespace clpc::device_tool {

using devices::Json;
using devices::json_text;

Json machine_json(const devices::Machine& machine);
void print_machine(const devices::Machine& machine, std::ostream& out);

}  // namespace clpc::device_tool
