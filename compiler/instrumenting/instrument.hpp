// From Clang's IR for a program to one kernel of it that checks itself.
#pragma once

#include "compiler/backend/target.hpp"
#include "sanitizer/messages.hpp"

namespace clpc::compiler::instrumenting {

/// The kernel's place and parameters. Throws if the program has no such kernel.
sanitizer::Plan describe_kernel(const llvm::Module& module, const Job& job,
                                const std::string& name);

/// Drops the other kernels. Throws, with the reason, if this one cannot be instrumented.
sanitizer::Plan instrument(llvm::Module& module, const Job& job, const sanitizer::Request& request,
                           std::ostream& log);

}  // namespace clpc::compiler::instrumenting
