// Platforms and devices as `clpc devices` shows them.
#pragma once

#include <nlohmann/json.hpp>
#include <ostream>
#include <string>

#include "devices/description.hpp"

namespace clpc::device_tool {

using Json = nlohmann::ordered_json;

Json machine_json(const devices::Machine& machine);
void print_machine(const devices::Machine& machine, std::ostream& out);

/// Drivers' strings need not be UTF-8.
inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace clpc::device_tool
