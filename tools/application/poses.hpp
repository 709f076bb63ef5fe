// The devices that an application can be run as.
#pragma once

#include <functional>
#include <ostream>

#include "devices/description.hpp"

namespace clpc::tools {

/// Each name is a known device's, or a file of `clpc devices --json`. A file gives its GPUs, or all
/// of its devices if it has none. Throws, naming the file, if one lacks what posing needs.
std::vector<devices::Description> find_poses(const std::vector<std::string>& names);

/// Calls `run` once for each, with the layer's variable set, or just once if there is none. Gives
/// the first status that is not zero.
int run_as_each(const std::vector<devices::Description>& poses, std::ostream& log,
                const std::function<int()>& run);

/// Each with how it was measured, or as JSON.
std::string describe_known_devices(bool as_json);

}  // namespace clpc::tools
