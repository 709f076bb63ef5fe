#include "base/paths.hpp"

#include "base/system.hpp"
#include "base/text.hpp"

namespace clpc::base {

std::string with_slashes(const std::string& path) {
  return system::has_drives ? replaced(path, "\\", "/") : path;
}

bool is_absolute(const std::string& path) {
  const std::string start = with_slashes(path.substr(0, 3));
  return starts_with(start, "/") || (system::has_drives && start.find(":/") == 1);
}

std::string absolute_path(const std::string& path) {
  std::error_code ignored;
  return with_slashes(path_text(std::filesystem::absolute(native_path(path), ignored)));
}

std::string path_under(const std::string& folder, const std::string& name) {
  return folder + (folder.empty() || ends_with(with_slashes(folder), "/") ? "" : "/") + name;
}

std::string parent_of(const std::string& path) {
  return path_text(native_path(path).parent_path());
}

bool exists(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(native_path(path), ignored);
}

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(native_path(path), ignored);
}

std::vector<std::string> names_in(const std::string& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator{native_path(folder)}) {
    names.push_back(path_text(entry.path().filename()));
  }
  return names;
}

}  // namespace clpc::base
