#include "base/this_process.hpp"

#include <pthread.h>
#ifdef __linux__
#include <sys/auxv.h>
#include <sys/syscall.h>
#endif

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): not all of <unistd.h> have it.

#ifdef __GLIBC__
// The Itanium C++ ABI's, which not every <cxxabi.h> declares.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" int __cxa_atexit(void (*handler)(void*), void* argument, void* module) noexcept;
extern "C" void __cxa_finalize(void* module);
// NOLINTEND(bugprone-reserved-identifier)
#endif

namespace clpc::base {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<std::string> variables_starting_with(std::string_view prefixes) {
  std::vector<std::string> found;
  for (const std::string& prefix : split(prefixes)) {
    for (char** variable = environ; variable != nullptr && *variable != nullptr; ++variable) {
      if (starts_with(*variable, prefix)) {
        found.emplace_back(*variable);
      }
    }
  }
  std::sort(found.begin(), found.end());
  return found;
}

void set_environment(const std::string& name, const std::string& value) {
  setenv(name.c_str(), value.c_str(), 1);
}

void unset_environment(const std::string& name) {
  unsetenv(name.c_str());
}

bool is_privileged() {
#ifdef __linux__
  return getauxval(AT_SECURE) != 0 || getuid() != geteuid();
#else
  return issetugid() != 0 || getuid() != geteuid();
#endif
}

bool is_main_thread() {
#ifdef __linux__
  return syscall(SYS_gettid) == getpid();
#else
  return false;
#endif
}

void after_fork(void (*in_child)()) {
  pthread_atfork(nullptr, nullptr, in_child);
}

void at_exit_of_process(void (*handler)()) {
#ifdef __GLIBC__
  // The handler is registered for a module of its own. An ordinary one, which runs after it at an
  // exit and alone at an unloading, disarms and withdraws it.
  static void (*armed)() = handler;
  std::atexit([] {
    armed = [] {};
    __cxa_finalize(static_cast<void*>(&armed));
  });
  __cxa_atexit([](void*) { armed(); }, nullptr, static_cast<void*>(&armed));
#else
  std::atexit(handler);
#endif
}

}  // namespace clpc::base
