// Where the stores are, and keeping other users out of them. On Windows, a folder under
// %LOCALAPPDATA% inherits an access list that admits only its user.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace clpc::base {

/// The folder that holds the stores. Empty if they are turned off, or if the user has no home.
std::string root_folder();

/// With the folders on the way. Throws if someone else owns it or could write to it.
void make_private_folder(const std::string& folder);

/// Nothing if there is no such file. Throws if it cannot be read, is larger than `limit`, or could
/// be another user's work: an entry can be machine code, which this process would run.
std::optional<std::string> read_private_file(const std::string& folder, const std::string& name,
                                             std::uint64_t limit);

/// Writing more, as under `ulimit -f`, would end the process.
std::uint64_t largest_writable_file();

}  // namespace clpc::base
