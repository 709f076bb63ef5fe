#include "base/process/shared_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/failure.hpp"

namespace clpc::process {

SharedFile SharedFile::in_memory(const std::string& content) {
  const int descriptor = memfd_create("clpc", MFD_CLOEXEC);
  if (write(descriptor, content.data(), content.size()) != static_cast<ssize_t>(content.size())) {
    throw base::setup_failure(std::string{"cannot keep a file in memory: "} + std::strerror(errno));
  }
  return SharedFile{descriptor};
}

SharedFile SharedFile::alias_of(const std::string& path) {
  const int descriptor = open(path.c_str(), O_PATH | O_CLOEXEC);
  if (descriptor < 0) {
    throw base::setup_failure("cannot open '" + path + "': " + std::strerror(errno));
  }
  return SharedFile{descriptor};
}

SharedFile::~SharedFile() {
  close(descriptor_);
}

std::string SharedFile::path() const {
  return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(descriptor_);
}

}  // namespace clpc::process
