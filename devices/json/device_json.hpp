// The one form of a device as JSON, in listings and in recordings.
#pragma once

#include <nlohmann/json.hpp>

#include "devices/queries.hpp"

namespace clpc::devices {

using Json = nlohmann::ordered_json;

/// Asks every query that is stored.
Description describe_fully(const Ask& ask);

bool is_stored_query(std::uint32_t query);

/// Its name and the driver's answers. A device that has none gets all of its fields.
Json stored_json(const Description& device);

/// Has the fields that people read as well.
Json listed_json(const Description& device);

/// Derives the description from the answers, and then takes any field that the object has. Throws
/// `Error` on a member of the wrong type.
Description read_device(const Json& object);

/// Throws `Error` on anything but JSON within the limit of nesting.
Json parse_json(std::string_view text);

/// Drivers' strings need not be UTF-8.
std::string json_text(const Json& json);

}  // namespace clpc::devices
