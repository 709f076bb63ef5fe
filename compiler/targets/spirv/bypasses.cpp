#include "compiler/targets/spirv/bypasses.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/targets/spirv/builtins/call.hpp"

namespace clpc::compiler::spirv {
namespace {

std::uint32_t file_index(const llvm::DILocation& location, std::vector<std::string>& files) {
  const std::string path = location.getFilename().str();
  if (std::ranges::count(files, path) == 0) {
    files.push_back(path);
  }
  return static_cast<std::uint32_t>(std::ranges::find(files, path) - files.begin());
}

}  // namespace

void hide_integer_casts(llvm::Module& module, Placeholders& placeholders) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& cast : llvm::make_early_inc_range(instructions(function))) {
      if (!llvm::isa<llvm::TruncInst, llvm::SExtInst, llvm::ZExtInst>(cast) ||
          cast.getType()->isIntOrIntVectorTy(1) ||
          cast.getOperand(0)->getType()->isIntOrIntVectorTy(1)) {
        continue;
      }
      llvm::IRBuilder<> builder{&cast};
      const Op opcode = llvm::isa<llvm::SExtInst>(cast) ? Op::OpSConvert : Op::OpUConvert;
      cast.replaceAllUsesWith(
          emit_placeholder(builder, placeholders, {opcode}, cast.getType(), {cast.getOperand(0)}));
      cast.eraseFromParent();
    }
  }
}

void mark_large_alignments(llvm::Module& module, Placeholders& placeholders) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : instructions(function)) {
      auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (variable != nullptr && variable->getAlign() >= 128) {
        llvm::IRBuilder<> builder{variable->getParent()->getTerminator()};
        emit_placeholder(builder, placeholders, {Op::OpDecorate}, builder.getVoidTy(),
                         {variable, builder.getInt32(variable->getAlign().value())});
      }
    }
  }
}

void mark_lines(llvm::Module& module, Placeholders& placeholders) {
  for (llvm::Function& function : module) {
    const llvm::DILocation* current = nullptr;
    for (llvm::Instruction& instruction : instructions(function)) {
      const llvm::DILocation* location = instruction.getDebugLoc();
      if (location != nullptr && location != current && location->getLine() != 0 &&
          !llvm::isa<llvm::PHINode, llvm::AllocaInst>(instruction)) {
        llvm::IRBuilder<> builder{&instruction};
        emit_placeholder(
            builder, placeholders, {Op::OpLine}, builder.getVoidTy(),
            {builder.getInt32(file_index(*location, placeholders.files)),
             builder.getInt32(location->getLine()), builder.getInt32(location->getColumn())});
        current = location;
      }
      if (instruction.isTerminator()) {
        current = nullptr;  // An OpLine holds to the end of its block.
      }
    }
  }
  llvm::StripDebugInfo(module);
}

}  // namespace clpc::compiler::spirv
