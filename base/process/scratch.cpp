#include "base/process/scratch.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "base/failure.hpp"
#include "base/files.hpp"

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

void check_writable(const std::string& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    throw base::setup_failure("cannot write '" + path + "': it is " +
                              (fs::is_directory(status) ? "a folder" : "not a regular file"));
  }
  const base::StagedFile trial{path, ""};
}

}  // namespace clpc::process
