#include "base/process/posix/stack_guard.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace clpc::process {
namespace {

/// For what the stack already holds, and for a large frame.
constexpr std::uintptr_t margin = 1 << 20;

std::uintptr_t stack_end = 0;
struct sigaction earlier_action;

void see_fault(int signal, siginfo_t* fault, void* /*context*/) {
  const auto address = reinterpret_cast<std::uintptr_t>(fault->si_addr);
  if (address > stack_end - margin && address < stack_end + margin) {
    _exit(stack_overflow_status);
  }
  sigaction(signal, &earlier_action, nullptr);
  // A real fault comes again by itself, with its address.
  if (fault->si_code <= 0) {
    raise(signal);
  }
}

}  // namespace

std::uint64_t stack_limit() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_STACK, &limit);
  return limit.rlim_cur;
}

void guard_stack() {
  if (stack_end != 0 || stack_limit() == RLIM_INFINITY) {
    return;
  }
  stack_end = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - stack_limit();
  static char room[1 << 18];
  stack_t spare{};
  spare.ss_sp = room;
  spare.ss_size = sizeof room;
  sigaltstack(&spare, nullptr);
  struct sigaction action{};
  action.sa_sigaction = see_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &earlier_action);
}

}  // namespace clpc::process
