#include "base/process/scratch.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <set>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace clpc::process {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder() : path_{fs::absolute(fs::temp_directory_path() / "clpc-XXXXXX")} {
  if (mkdtemp(path_.data()) == nullptr) {
    throw base::setup_failure("cannot create the folder '" + path_ + "': " + std::strerror(errno));
  }
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void remove_leftovers(const std::string& folder) {
  static std::set<fs::path> tidy;
  std::error_code ignored;
  const fs::path whole = fs::absolute(fs::path{folder} / ".", ignored);
  if (!tidy.insert(whole).second) {
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator{whole, ignored}) {
    const fs::path& path = entry.path();
    if (!base::starts_with(path.filename().string(), base::staged_prefix) ||
        path.extension() != base::staged_suffix) {
      continue;
    }
    const int file = open(path.c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    struct stat facts{};
    // The writer of an empty one may be just about to lock it.
    if (fstat(file, &facts) == 0 &&
        (facts.st_size > 0 || facts.st_mtime < std::time(nullptr) - 60) &&
        flock(file, LOCK_EX | LOCK_NB) == 0) {
      unlink(path.c_str());
    }
    close(file);
  }
}

void check_writable(const std::string& path) {
  remove_leftovers(fs::path{path}.parent_path());
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    throw base::setup_failure("cannot write '" + path + "': it is " +
                              (fs::is_directory(status) ? "a folder" : "not a regular file"));
  }
  const base::StagedFile trial{path, ""};
}

}  // namespace clpc::process
