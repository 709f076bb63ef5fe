#include "frontend/code_generation.hpp"

#include <clang/CodeGen/CodeGenAction.h>

#include "frontend/invocation.hpp"
#include "process/failure.hpp"

namespace clpc::compiler {

std::unique_ptr<llvm::Module> generate_ir(const Input& input, const Environment& environment,
                                          const std::vector<std::string>& clang_options,
                                          llvm::LLVMContext& context, std::ostream& log) {
  // Always -O2, which only shapes the IR here: -O0 would drop the bodies of `inline` functions.
  std::vector<std::string> options{"-emit-llvm-only", "-w", "-O2", "-disable-llvm-passes",
                                   "-ffp-contract=on"};
  options.insert(options.end(), clang_options.begin(), clang_options.end());
  Input optimised = input;
  std::erase(optimised.options.opencl_options, "-cl-opt-disable");
  clang::EmitLLVMOnlyAction action{&context};
  if (!run_clang(action, optimised, environment, options, log)) {
    throw process::kernel_failure();
  }
  return action.takeModule();
}

}  // namespace clpc::compiler
