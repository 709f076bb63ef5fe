#include "compiler/targets/spirv/translation.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include "base/failure.hpp"
#include "compiler/backend/ir_steps.hpp"
#include "compiler/frontend/code_generation.hpp"
#include "compiler/targets/spirv/builtins/builtins.hpp"
#include "compiler/targets/spirv/bypasses.hpp"
#include "compiler/targets/spirv/loop_guards.hpp"
#include "compiler/targets/spirv/module_repairs.hpp"
#include "compiler/targets/spirv/needs.hpp"
#include "compiler/targets/spirv/preparation.hpp"

namespace clpc::compiler::spirv {
namespace {

Words run_back_end(llvm::Module& module, unsigned minor) {
  // Even for 1.4, it writes no-wrap decorations only if it may use their extension.
  set_llvm_option("spirv-ext", "+SPV_KHR_no_integer_wrap_decoration,+SPV_INTEL_subgroups");
  LLVMInitializeSPIRVTargetInfo();
  LLVMInitializeSPIRVTarget();
  LLVMInitializeSPIRVTargetMC();
  LLVMInitializeSPIRVAsmPrinter();
  // For 1.0 it would refuse pipes, which 1.0 has. The validator judges by the real version.
  const llvm::Triple triple{module.getTargetTriple().getArchName().str() + "v1." +
                            std::to_string(std::max(minor, 1U)) + "-unknown-unknown"};
  module.setTargetTriple(triple);
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
  if (target == nullptr) {
    throw base::setup_failure(error);
  }
  const std::unique_ptr<llvm::TargetMachine> machine{target->createTargetMachine(
      triple, "", "", {}, std::nullopt, std::nullopt, llvm::CodeGenOptLevel::None)};
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream{bytes};
  llvm::legacy::PassManager passes;
  if (machine->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile)) {
    throw base::setup_failure("this LLVM cannot write SPIR-V");
  }
  passes.run(module);
  return words_of(bytes.str().str());
}

/// Undefined functions of the user's have been reported, so an import is one of OpenCL's. Whether a
/// driver would supply it cannot be known.
void refuse_imports(const Module& module) {
  if (const auto imports = module.imported_functions(); !imports.empty()) {
    throw base::kernel_failure("LLVM cannot translate '" + llvm::demangle(imports.begin()->second) +
                               "' to SPIR-V");
  }
}

}  // namespace

Translated translate(const Input& input, const Environment& environment, unsigned minor,
                     std::ostream& log) {
  // SPIR-V has no place for what types may alias. Lifetime markers must stay, though: without them,
  // Intel's CPU runtime leaves part of a private array unset that the kernel fills with zeros.
  const std::vector<std::string> clang_options{"-relaxed-aliasing"};
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> ir =
      generate_ir(input, environment, clang_options, context, log);
  prepare(*ir, input.options);
  if (minor < 4) {
    guard_loop_counters(*ir);
  }
  Placeholders placeholders;
  translate_builtins(*ir, placeholders);
  hide_integer_casts(*ir, placeholders);
  mark_large_alignments(*ir, placeholders);
  mark_lines(*ir, placeholders);
  Module module{trim_null_constants(run_back_end(*ir, minor))};
  module.set_minor(minor);
  replace_placeholders(module, placeholders);
  refuse_imports(module);
  repair_module(module);
  Translated result{module.words(), needs_of(module)};
  if (const std::string fault = find_fault(result.words, minor); !fault.empty()) {
    throw base::kernel_failure("LLVM made an invalid module: " + fault);
  }
  return result;
}

}  // namespace clpc::compiler::spirv
