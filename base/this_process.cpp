#include "base/this_process.hpp"

#ifdef __linux__
#include <sys/auxv.h>
#endif

#include "base/text.hpp"

namespace clpc::base {

bool is_privileged() {
#if defined(_WIN32)
  return false;
#elif defined(__linux__)
  return getauxval(AT_SECURE) != 0 || getuid() != geteuid();
#else
  return issetugid() != 0 || getuid() != geteuid();
#endif
}

std::string trusted_environment(const char* name) {
  return is_privileged() ? "" : environment(name);
}

}  // namespace clpc::base
