// What `--profile` takes: a shipped profile's name, or a JSON file.
#pragma once

#include "devices/description.hpp"

namespace clpc::tools {

/// Whether the argument is a path, and not a name.
bool is_profile_file(const std::string& argument);

/// A file from `clpc devices --json` gives one for each device. Throws on bad input.
std::vector<devices::Description> find_profiles(const std::string& argument);

/// The shipped profiles, each with its source, or as JSON with all of its values.
std::string describe_shipped_profiles(bool as_json);

}  // namespace clpc::tools
