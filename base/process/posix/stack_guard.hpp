// Compilers recurse as deeply as a program is nested. This tells that from any other crash.
#pragma once

#include <cstdint>

namespace clpc::process {

inline constexpr int stack_overflow_status = 99;

/// In bytes, as `ulimit -s` set it.
std::uint64_t stack_limit();

/// From now on, the process exits with that status if this thread runs out of stack.
void guard_stack();

}  // namespace clpc::process
