#include "base/process/scratch.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <set>

#include <csignal>
#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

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
    pipe_ = ends[1];
    close(ends[0]);
  }
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  if (cleaner_ != 0) {
    kill(cleaner_, SIGKILL);
    waitpid(cleaner_, nullptr, 0);
  }
  close(pipe_);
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
