#pragma once

#include "sanitizer/messages.hpp"

namespace clpc::layer::sanitizing {

/// Runs `clpc instrument`, since LLVM must not be loaded beside a driver's own. Throws if that
/// fails.
sanitizer::Reply ask_compiler(const sanitizer::Request& request);

}  // namespace clpc::layer::sanitizing
