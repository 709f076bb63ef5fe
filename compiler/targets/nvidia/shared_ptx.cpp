#include "compiler/targets/nvidia/shared_ptx.hpp"

#include <fmt/core.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/targets/nvidia/inline_ptx.hpp"

namespace clpc::compiler::nvidia {
namespace {

bool is_in_range(const Architecture& architecture) {
  return architecture.capability >= shared_architecture().capability &&
         architecture.capability <= 90 && *architecture.suffix == '\0';
}

bool depends_on_architecture(const llvm::Instruction& instruction) {
  if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
    return call->getCalledOperand()->getName().contains("nvvm");
  }
  const auto* allocation = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
  return allocation != nullptr && !allocation->isStaticAlloca();
}

void replace_word_after(std::string& text, const std::string& directive, const std::string& word) {
  const std::size_t start = text.find(directive) + directive.size();
  text.replace(start, text.find_first_of(",\n", start) - start, word);
}

}  // namespace

Architecture shared_architecture() {
  return Architecture::named("sm_75");
}

bool can_share_ptx(const llvm::Module& module, const Architecture& architecture) {
  return is_in_range(architecture) && !has_inline_ptx(module) &&
         llvm::none_of(module, [](const llvm::Function& function) {
           return llvm::any_of(llvm::instructions(function), depends_on_architecture);
         });
}

std::string earlier_targets_ptx(const Job& job, const Architecture& architecture) {
  for (const std::string& target : job.targets_with_same_program) {
    const auto is_its_ptx = [&](const bundle::Image& image) {
      return image.name == target + ":ptx";
    };
    // A second image of that name would be for a device's file, with other macros.
    if (is_in_range(architecture) && std::ranges::count_if(job.variant.images, is_its_ptx) == 1) {
      const std::string text = std::ranges::find_if(job.variant.images, is_its_ptx)->payload.copy();
      if (text.starts_with(shared_mark)) {
        return text.substr(0, text.find('\0'));
      }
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
