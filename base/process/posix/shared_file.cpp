#include "base/process/shared_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/failure.hpp"

namespace clpc::process {
namespace {

std::string path_of(int descriptor) {
  return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(descriptor);
}

}  // namespace

SharedFile SharedFile::in_memory(const std::string& content) {
  const int descriptor = memfd_create("clpc", MFD_CLOEXEC);
  if (write(descriptor, content.data(), content.size()) != static_cast<ssize_t>(content.size())) {
    throw base::setup_failure(std::string{"cannot keep a file in memory: "} + std::strerror(errno));
  }
  return {base::File{fdopen(descriptor, "r")}, path_of(descriptor)};
}

SharedFile SharedFile::listable(const std::string& path) {
  if (path.find_first_of(": ;") == std::string::npos) {
    return {nullptr, path};
  }
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    throw base::setup_failure("cannot open '" + path + "': " + std::strerror(errno));
  }
  return {base::File{fdopen(descriptor, "r")}, path_of(descriptor)};
}

}  // namespace clpc::process
