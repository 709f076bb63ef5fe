// Paths are UTF-8 on every system. Windows' narrow functions would take a code page, so a string
// becomes a `std::filesystem::path` only through `native_path`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace clpc::base {

/// On Windows, throws if the text is not UTF-8.
std::filesystem::path native_path(const std::string& path);
std::string path_text(const std::filesystem::path& path);

/// With a slash for each backslash, where the two mean the same.
std::string with_slashes(const std::string& path);

/// Whether it starts with a slash, or with a drive and its root.
bool is_absolute(const std::string& path);
/// With slashes. Empty for an empty path.
std::string absolute_path(const std::string& path);

/// `folder/name`, with no slash twice.
std::string path_under(const std::string& folder, const std::string& name);
/// Empty for a plain name.
std::string parent_of(const std::string& path);

/// These two give false for what cannot be looked at.
bool exists(const std::string& path);
bool is_folder(const std::string& path);

/// What the folder holds. Throws `std::filesystem::filesystem_error` if it cannot be read.
std::vector<std::string> names_in(const std::string& folder);

/// The same for every path, link and spelling of one file. The path itself if there is no file.
std::string file_identity(const std::string& path);

/// Gives a file a second name, in a way that needs no special right.
void link_file(const std::string& existing, const std::string& name);

/// An absolute path to the working folder that can stand in a driver's options, as far as the
/// system has one: with no space, and with nothing of this machine in it.
std::string anonymous_working_folder();

}  // namespace clpc::base
