#include "runtime/opencl/process_end.hpp"

#include <cstdlib>

#ifdef __GLIBC__
// The Itanium C++ ABI's, which not every <cxxabi.h> declares.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" int __cxa_atexit(void (*handler)(void*), void* argument, void* module) noexcept;
extern "C" void __cxa_finalize(void* module);
// NOLINTEND(bugprone-reserved-identifier)
#endif

namespace clpc::detail {
namespace {

#ifdef __GLIBC__
/// `atexit`'s handlers also run when their plug-in is unloaded. So the one that marks the exit is
/// registered for a module of its own, and an ordinary one, which runs after it at an exit and
/// alone at an unloading, disarms and withdraws it.
void register_handlers() {
  static bool unloading = false;
  std::atexit([] {
    unloading = true;
    __cxa_finalize(&unloading);
  });
  __cxa_atexit([](void*) { exiting = !unloading; }, nullptr, &unloading);
}
#else
void register_handlers() {
  std::atexit([] { exiting = true; });
}
#endif

}  // namespace

void watch_for_exit() {
  static std::atomic<bool> watching{false};
  if (!watching.exchange(true)) {
    register_handlers();
  }
}

}  // namespace clpc::detail
