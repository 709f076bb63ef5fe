// Finding installed programs and libraries, and noticing when they change. Each of these functions
// notes what it finds, so that no user of them has to tell the compile cache.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/process/findings.hpp"

namespace clpc::process {

/// The variable's value, or nothing if it is unset.
std::string variable(const std::string& name);

/// Each `NAME=VALUE` that starts with one of the space-separated prefixes.
std::vector<std::string> variables(const std::string& prefixes);

/// The first executable of this name in the folders and then on `PATH`; empty if there is none.
std::string find_program(const std::string& name, std::vector<std::string> folders = {});

/// Whether this user can run the file. Notes nothing.
bool is_program(const std::string& path);

/// This program's file, with links resolved.
const std::string& own_path();

/// The shared libraries in this process, by absolute path. Only Linux tells them.
std::vector<std::string> loaded_libraries();

/// A file or folder that a release has in lib/clpc/. Empty in any other installation.
std::string shipped_path(const std::string& name);

/// The first of the paths that exists; empty if none does.
std::string first_existing(const std::vector<std::string>& paths);

/// What a file of settings holds. Nothing if it has more than `limit` bytes. Throws if it cannot be
/// read.
std::optional<std::string> read_settings(const std::string& path, std::uint64_t limit);

// Only the compiler needs the rest, so Windows lacks it.

/// The paths under the folder that a shell would give for the pattern, which starts with a slash.
std::vector<std::string> matching_paths(const std::string& folder, const std::string& pattern);

/// From the files' paths, sizes and times, without reading them. Installing one always changes it.
std::string files_identity(const std::vector<std::string>& paths);

/// Calls the function above that notes such a question. Does nothing for any other.
void ask(const Question& question);

}  // namespace clpc::process
