#include "base/process/installed.hpp"

#include <glob.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/packing.hpp"
#include "base/text.hpp"

namespace clpc::process {

std::string find_program(const std::string& name, std::vector<std::string> folders) {
  for (std::string& folder : base::split(base::environment("PATH"), ":")) {
    folders.push_back(std::move(folder));
  }
  for (const std::string& folder : folders) {
    const std::filesystem::path path = std::filesystem::path{folder} / name;
    if (access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path)) {
      return path;
    }
  }
  return {};
}

const std::string& own_path() {
  // Unlike /proc/self/exe, this is there in a bare root too.
  static const std::string path =
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      std::filesystem::weakly_canonical(reinterpret_cast<const char*>(getauxval(AT_EXECFN)));
  return path;
}

std::string shipped_path(const std::string& name) {
  return std::filesystem::path{own_path()}.parent_path().parent_path() / "lib/clpc" / name;
}

std::string first_existing(const std::vector<std::string>& paths) {
  const auto found = std::find_if(paths.begin(), paths.end(), [](const std::string& path) {
    return access(path.c_str(), F_OK) == 0;
  });
  return found == paths.end() ? "" : *found;
}

std::vector<std::string> matching_paths(const std::string& folder, const std::string& pattern) {
  std::string escaped;
  for (const char letter : folder) {
    escaped += letter == '/' ? std::string{letter} : std::string{'\\', letter};
  }
  glob_t found{};
  glob((escaped + pattern).c_str(), 0, nullptr, &found);
  std::vector<std::string> paths{found.gl_pathv, found.gl_pathv + found.gl_pathc};
  globfree(&found);
  return paths;
}

std::string files_identity(const std::vector<std::string>& paths) {
  std::string bytes;
  for (const std::string& path : paths) {
    struct stat facts{};
    stat(path.c_str(), &facts);
    bytes += base::pack(path, facts.st_size, facts.st_mtim, facts.st_ctim);
  }
  return bytes;
}

}  // namespace clpc::process
