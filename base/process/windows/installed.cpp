#include "base/process/installed.hpp"

#include "base/library.hpp"
#include "base/paths.hpp"

namespace clpc::process {

bool is_program(const std::string& path) {
  return base::exists(path) && !base::is_folder(path);
}

const std::string& own_path() {
  static const std::string path = base::library_with(&path);
  return path;
}

std::vector<std::string> loaded_libraries() {
  return {};
}

}  // namespace clpc::process
