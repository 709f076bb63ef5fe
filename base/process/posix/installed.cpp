#include "base/process/installed.hpp"

#include <glob.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <set>

#include "base/paths.hpp"
#include "base/text.hpp"

namespace clpc::process {

bool is_program(const std::string& path) {
  return access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path);
}

const std::string& own_path() {
  // Unlike /proc/self/exe, this is there in a bare root too.
  static const std::string path =
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      std::filesystem::weakly_canonical(reinterpret_cast<const char*>(getauxval(AT_EXECFN)));
  return path;
}

std::vector<std::string> loaded_libraries() {
  std::set<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* found) {
        if (base::contains(library->dlpi_name, "/")) {
          static_cast<decltype(paths)*>(found)->insert(base::absolute_path(library->dlpi_name));
        }
        return 0;
      },
      &paths);
  return {paths.begin(), paths.end()};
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
  return noted("matching", {folder, pattern}, paths);
}

std::string files_identity(const std::vector<std::string>& paths) {
  std::string bytes;
  for (const std::string& path : paths) {
    struct stat facts{};
    stat(path.c_str(), &facts);
    bytes += base::pack(path, facts.st_size, facts.st_mtim, facts.st_ctim);
  }
  return noted("identity", paths, bytes);
}

void ask(const Question& question) {
  const auto& [kind, subject] = question;
  if (kind == "variable") {
    variable(subject.at(0));
  } else if (kind == "variables") {
    variables(subject.at(0));
  } else if (kind == "program") {
    find_program(subject.at(0), {subject.begin() + 1, subject.end()});
  } else if (kind == "shipped") {
    shipped_path(subject.at(0));
  } else if (kind == "first") {
    first_existing(subject);
  } else if (kind == "matching") {
    matching_paths(subject.at(0), subject.at(1));
  } else if (kind == "identity") {
    files_identity(subject);
  } else if (kind == "settings") {
    read_settings(subject.at(0), std::stoull(subject.at(1)));
  }
}

}  // namespace clpc::process
