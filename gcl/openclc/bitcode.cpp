#include "openclc/bitcode.hpp"

#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>

#include "frontend/code_generation.hpp"
#include "process/child.hpp"

namespace clpc::openclc {
namespace {

void optimise(llvm::Module& module, const std::string& level) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error =
      LLVMRunPasses(llvm::wrap(&module), ("default<O" + level + ">").c_str(), nullptr, options);
  LLVMDisposePassBuilderOptions(options);
  if (error != nullptr) {
    throw process::setup_failure(llvm::toString(llvm::unwrap(error)));
  }
}

}  // namespace

std::string bitcode(const compiler::Input& input, unsigned address_bits, std::ostream& log) {
  compiler::Environment environment = compiler::Environment::typical();
  environment.triple = address_bits == 32 ? "spir" : "spir64";
  environment.address_bits = address_bits;
  // In a child process, so that a crash inside LLVM becomes an error.
  process::Child child{[&](std::ostream& child_log) {
    if (!parse(input, environment, compiler::Depth::everything, child_log).valid) {
      throw process::kernel_failure();
    }
    llvm::LLVMContext context;
    const auto module = generate_ir(input, environment, {}, context, child_log);
    optimise(*module, input.options.optimises() ? input.options.optimisation : "0");
    std::string bytes;
    llvm::raw_string_ostream stream{bytes};
    llvm::WriteBitcodeToFile(*module, stream);
    return bytes;
  }};
  return child.wait().take(log, "LLVM");
}

}  // namespace clpc::openclc
