// Finding installed programs and libraries, and noticing when they change.
#pragma once

#include <string>
#include <vector>

namespace clpc::process {

/// The first executable of this name in the folders and then on `PATH`; empty if there is none.
std::string find_program(const std::string& name, std::vector<std::string> folders = {});

/// This program's file, with links resolved.
const std::string& own_path();

/// A file or folder that a release has in lib/clpc/. In any other installation it does not exist.
std::string shipped_path(const std::string& name);

/// The first of the paths that exists; empty if none does.
std::string first_existing(const std::vector<std::string>& paths);

/// The paths under the folder that a shell would give for the pattern, which starts with a slash.
std::vector<std::string> matching_paths(const std::string& folder, const std::string& pattern);

/// From the files' paths, sizes and times, without reading them. Installing one always changes it.
std::string files_identity(const std::vector<std::string>& paths);

}  // namespace clpc::process
