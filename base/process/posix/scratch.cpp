#include "base/process/scratch.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "base/failure.hpp"

namespace clpc::process {

namespace fs = std::filesystem;

namespace {

/// The second try is for what a dying child still wrote.
constexpr const char* cleaning =
    R"(read line; command -p rm -rf "$0"; command -p sleep 0.3; command -p rm -rf "$0")";

/// In a session of its own, out of reach of the signals that end this process. Zero on failure,
/// which costs only the clean-up after a kill.
pid_t start_cleaner(const std::string& folder, int input) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  const char* words[] = {"sh", "-c", cleaning, folder.c_str(), nullptr};
  char* no_variables[] = {nullptr};
  pid_t id = 0;
  const int error =
      posix_spawn(&id, "/bin/sh", &actions, &attributes, const_cast<char**>(words), no_variables);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error == 0 ? id : 0;
}

}  // namespace

ScratchFolder::ScratchFolder() : path_{fs::absolute(fs::temp_directory_path() / "clpc-XXXXXX")} {
  if (mkdtemp(path_.data()) == nullptr) {
    throw base::setup_failure("cannot create the folder '" + path_ + "': " + std::strerror(errno));
  }
  if (int ends[2]; pipe2(ends, O_CLOEXEC) == 0) {
    cleaner_ = start_cleaner(path_, ends[0]);
    in_use_.reset(fdopen(ends[1], "w"));
    close(ends[0]);
  }
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  if (cleaner_ != 0) {
    stop(cleaner_);
  }
}

std::string ScratchFolder::anonymous(const std::string& folder) {
  const std::string path = "/proc/self/fd/" + std::to_string(open(folder.c_str(), O_RDONLY));
  return access(path.c_str(), F_OK) == 0 ? path : folder;
}

}  // namespace clpc::process
