#include "base/paths.hpp"

#include <sys/stat.h>

namespace clpc::base {

std::filesystem::path native_path(const std::string& path) {
  return path;
}

std::string path_text(const std::filesystem::path& path) {
  return path.string();
}

std::string file_identity(const std::string& path) {
  struct stat facts{};
  return stat(path.c_str(), &facts) != 0
             ? path
             : std::to_string(facts.st_dev) + ":" + std::to_string(facts.st_ino);
}

void link_file(const std::string& existing, const std::string& name) {
  std::filesystem::create_symlink(existing, name);
}

std::string anonymous_working_folder() {
  return "/proc/self/cwd";
}

}  // namespace clpc::base
