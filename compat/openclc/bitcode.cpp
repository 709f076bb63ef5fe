#include "compat/openclc/bitcode.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Support/raw_ostream.h>

#include "base/process/child.hpp"
#include "compiler/backend/ir_steps.hpp"
#include "compiler/frontend/code_generation.hpp"

namespace clpc::openclc {

std::string bitcode(const compiler::Input& input, unsigned address_bits, bool as_text,
                    std::ostream& log) {
  compiler::Environment environment = compiler::Environment::typical();
  environment.triple = address_bits == 32 ? "spir" : "spir64";
  environment.address_bits = address_bits;
  // In a child process, so that a crash inside LLVM becomes an error.
  process::Child child{process::forked([&](std::ostream& child_log) {
    if (!parse(input, environment, compiler::Depth::everything, child_log).valid) {
      throw base::ReportedFailure{};
    }
    llvm::LLVMContext context;
    const auto module = generate_ir(input, environment, {}, context, child_log);
    const std::string level = input.options.optimises() ? input.options.optimisation : "0";
    compiler::run_passes(*module, "default<O" + level + ">");
    std::string bytes;
    llvm::raw_string_ostream stream{bytes};
    as_text ? module->print(stream, nullptr) : llvm::WriteBitcodeToFile(*module, stream);
    return bytes;
  })};
  return child.wait().take(log, "LLVM");
}

}  // namespace clpc::openclc
