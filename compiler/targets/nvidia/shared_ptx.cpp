#include "compiler/targets/nvidia/shared_ptx.hpp"

#include <fmt/core.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "base/hash.hpp"

namespace clpc::compiler::nvidia {
namespace {

bool depends_on_architecture(const llvm::Instruction& instruction) {
  if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
    return call->isInlineAsm() || call->getCalledOperand()->getName().contains("nvvm");
  }
  const auto* allocation = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
  return allocation != nullptr && !allocation->isStaticAlloca();
}

void replace_word_after(std::string& text, const std::string& directive, const std::string& word) {
  const std::size_t start = text.find(directive) + directive.size();
  text.replace(start, text.find_first_of(",\n", start) - start, word);
}

}  // namespace

Architecture architecture_of_code(const llvm::Module& module, const Architecture& wanted) {
  const bool shares = wanted.capability >= shared_capability && wanted.capability <= 90 &&
                      module.getModuleInlineAsm().empty() &&
                      llvm::none_of(module, [](const llvm::Function& function) {
                        return llvm::any_of(llvm::instructions(function), depends_on_architecture);
                      });
  return shares ? Architecture::named("sm_" + std::to_string(shared_capability)) : wanted;
}

std::string origin_line(const llvm::Module& module, const Architecture& code) {
  // Lines and paths are the same for all targets of a command, and differ between build folders.
  const std::unique_ptr<llvm::Module> copy = llvm::CloneModule(module);
  llvm::StripDebugInfo(*copy);
  copy->setSourceFileName("");
  for (llvm::Function& function : *copy) {
    function.removeFnAttr("target-cpu");
    function.removeFnAttr("target-features");
  }
  std::string bytes;
  llvm::raw_string_ostream stream{bytes};
  llvm::WriteBitcodeToFile(*copy, stream);
  return fmt::format("// Module {}, compiled for {}\n", base::digest(bytes), code.name());
}

std::string earlier_ptx(const bundle::Variant& variant, const std::string& origin) {
  for (const bundle::Image& image : variant.images) {
    const std::string text = image.kind == bundle::ImageKind::assembly ? image.payload.copy() : "";
    if (text.starts_with(origin)) {
      return text.substr(0, text.find('\0'));
    }
  }
  return {};
}

std::string with_heading(std::string ptx, const Architecture& architecture, unsigned version) {
  replace_word_after(ptx, "\n.version ", fmt::format("{}.{}", version / 10, version % 10));
  replace_word_after(ptx, "\n.target ", architecture.name());
  return ptx;
}

}  // namespace clpc::compiler::nvidia
