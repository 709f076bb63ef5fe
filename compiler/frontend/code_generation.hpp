#pragma once

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include "compiler/frontend/frontend.hpp"

namespace clpc::compiler {

/// The program as LLVM IR that no pass has run on. Shows errors only, since `parse` has shown the
/// warnings, and throws if there are any. To use what the program never defines is one.
std::unique_ptr<llvm::Module> generate_ir(const Input& input, const Environment& environment,
                                          const std::vector<std::string>& clang_options,
                                          llvm::LLVMContext& context, std::ostream& log);

/// Clang's options for lines in the IR. Directives alone, since ptxas takes more as a request not
/// to optimise.
inline std::vector<std::string> with_lines() {
  return {"-debug-info-kind=line-directives-only", "-fdebug-compilation-dir=."};
}

}  // namespace clpc::compiler
