// Platforms and devices as `clpc devices` shows them.
#pragma once

#include <nlohmann/json.hpp>
#include <ostream>
#include <string>

namespace clpc::tool {

using Json = nlohmann::ordered_json;

/// An array of the platforms that this process finds, each with its devices. Loads the drivers.
Json describe_platforms();

void print_platforms(const Json& platforms, std::ostream& out);

/// Drivers' strings need not be UTF-8.
inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace clpc::tool
