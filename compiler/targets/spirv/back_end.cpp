#include "targets/spirv/back_end.hpp"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include "process/failure.hpp"

namespace clpc::compiler::spirv {
namespace {

/// The back end takes its extensions only from LLVM's command line.
void allow_extensions(const char* list) {
  llvm::cl::Option* option = llvm::cl::getRegisteredOptions().lookup("spirv-ext");
  if (option == nullptr || option->addOccurrence(0, option->ArgStr, list)) {
    throw process::setup_failure("this LLVM cannot write SPIR-V");
  }
}

}  // namespace

Words run_back_end(llvm::Module& module, unsigned minor) {
  // Even for 1.4, it writes no-wrap decorations only if it may use their extension.
  allow_extensions("+SPV_KHR_no_integer_wrap_decoration,+SPV_INTEL_subgroups");
  LLVMInitializeSPIRVTargetInfo();
  LLVMInitializeSPIRVTarget();
  LLVMInitializeSPIRVTargetMC();
  LLVMInitializeSPIRVAsmPrinter();
  const llvm::Triple triple{module.getTargetTriple().getArchName().str() + "v1." +
                            std::to_string(minor) + "-unknown-unknown"};
  module.setTargetTriple(triple);
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
  if (target == nullptr) {
    throw process::setup_failure(error);
  }
  const std::unique_ptr<llvm::TargetMachine> machine{target->createTargetMachine(
      triple, "", "", {}, std::nullopt, std::nullopt, llvm::CodeGenOptLevel::None)};
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream{bytes};
  llvm::legacy::PassManager passes;
  if (machine->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile)) {
    throw process::setup_failure("this LLVM cannot write SPIR-V");
  }
  passes.run(module);
  return words_of(bytes.str().str());
}

}  // namespace clpc::compiler::spirv
