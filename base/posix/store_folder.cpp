#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/store/folder.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"
#include "clpc/error.hpp"

namespace clpc::base {

namespace {

std::string failure(const std::string& action, const std::string& path) {
  const char* reason = std::strerror(errno);
  return "cannot " + action + " '" + path + "': " + reason;
}

struct stat require_private(const std::string& folder) {
  struct stat status{};
  if (stat(folder.c_str(), &status) != 0) {
    throw Error{failure("use", folder)};
  }
  if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
      (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    throw Error{"'" + folder + "' is not a folder that only this user can write to"};
  }
  return status;
}

struct Descriptor {
  int number;
  ~Descriptor() { close(number); }
};

}  // namespace

std::string root_folder() {
  // Whoever starts such a program must not choose where it writes, or what it runs.
  if (is_privileged()) {
    return {};
  }
  if (const char* chosen = std::getenv("CLPC_CACHE_DIR")) {
    return chosen;
  }
  const std::string caches = environment("XDG_CACHE_HOME");
  if (starts_with(caches, "/")) {
    return caches + "/clpc";
  }
  // Under sudo the home can be another user's, who could not remove what was put there.
  const std::string home = environment("HOME");
  struct stat status{};
  if (stat(home.c_str(), &status) != 0 || status.st_uid != geteuid()) {
    return {};
  }
#ifdef __APPLE__
  return home + "/Library/Caches/clpc";
#else
  return home + "/.cache/clpc";
#endif
}

void make_private_folder(const std::string& folder) {
  if (access(folder.c_str(), F_OK) != 0) {
    for (std::size_t end = 0; (end = folder.find('/', end + 1)) != std::string::npos;) {
      mkdir(folder.substr(0, end).c_str(), S_IRWXU);
    }
    if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
      throw Error{failure("create", folder)};
    }
  }
  const mode_t mode = require_private(folder).st_mode;
  if ((mode & (S_IRWXG | S_IRWXO)) != 0 && chmod(folder.c_str(), mode & S_IRWXU) != 0) {
    throw Error{failure("hide", folder)};
  }
}

std::optional<std::string> read_private_file(const std::string& folder, const std::string& name,
                                             std::uint64_t limit) {
  const std::string path = folder + "/" + name;
  // Without O_NONBLOCK, opening a named pipe would hang.
  const int number = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (number < 0) {
    if (errno == ENOENT || errno == ENOTDIR) {
      return std::nullopt;
    }
    throw Error{failure("read", path)};
  }
  const Descriptor file{number};
  require_private(folder);
  struct stat status{};
  if (fstat(file.number, &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid() ||
      static_cast<std::uint64_t>(status.st_size) > limit) {
    throw Error{"'" + path + "' is not an entry of this cache"};
  }
  std::string bytes(static_cast<std::size_t>(status.st_size), '\0');
  if (read(file.number, bytes.data(), bytes.size()) != status.st_size) {
    throw Error{"cannot read all of '" + path + "'"};
  }
  return bytes;
}

std::uint64_t largest_writable_file() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &limit);
  return limit.rlim_cur;
}

}  // namespace clpc::base
