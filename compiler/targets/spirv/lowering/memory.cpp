// SPIR-V can copy memory that does not overlap, and no more.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/targets/spirv/lowering/lowering.hpp"

namespace clpc::compiler::spirv {
namespace {

using Step = llvm::function_ref<void(llvm::IRBuilder<>& builder, llvm::Value* index)>;

/// Inserts `step` for each index below `count`. A few come without a loop, so that the driver can
/// keep a small struct in registers.
void repeat(llvm::Instruction& place, llvm::Value* count, Step step) {
  constexpr std::uint64_t most_unrolled = 32;
  llvm::IRBuilder<> builder{&place};
  if (const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(count);
      fixed != nullptr && fixed->getValue().ule(most_unrolled)) {
    for (std::uint64_t i = 0; i < fixed->getZExtValue(); ++i) {
      step(builder, llvm::ConstantInt::get(count->getType(), i));
    }
    return;
  }
  llvm::Instruction* if_any = llvm::isa<llvm::ConstantInt>(count)
                                  ? &place
                                  : llvm::SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count),
                                                                    place.getIterator(), false);
  const auto [body, index] = llvm::SplitBlockAndInsertSimpleForLoop(count, if_any->getIterator());
  builder.SetInsertPoint(body);
  step(builder, index);
}

void expand_fill(llvm::MemSetInst& fill) {
  llvm::IRBuilder<> builder{&fill};
  const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(fill.getLength());
  const bool by_words =
      fixed != nullptr && fixed->getZExtValue() % 4 == 0 && fill.getDestAlign().valueOrOne() >= 4;
  llvm::Value* unit =
      by_words ? builder.CreateMul(builder.CreateZExt(fill.getValue(), builder.getInt32Ty()),
                                   builder.getInt32(0x01010101))
               : fill.getValue();
  repeat(fill, by_words ? builder.CreateLShr(fill.getLength(), 2) : fill.getLength(),
         [&](llvm::IRBuilder<>& inside, llvm::Value* index) {
           inside.CreateAlignedStore(
               unit, inside.CreateInBoundsGEP(unit->getType(), fill.getRawDest(), index),
               llvm::Align{by_words ? 4U : 1U}, fill.isVolatile());
         });
}

void expand_move(llvm::MemMoveInst& move) {
  llvm::IRBuilder<> builder{&move};
  llvm::Value* length = move.getLength();
  // Through generic pointers if there is one, since only then are the addresses comparable.
  const unsigned space = std::max(move.getDestAddressSpace(), move.getSourceAddressSpace());
  const auto address = [&](llvm::Value* pointer) {
    constexpr unsigned constant_space = 2;
    constexpr unsigned generic_space = 4;
    const bool casts =
        space == generic_space && pointer->getType()->getPointerAddressSpace() != constant_space;
    return builder.CreatePtrToInt(
        casts ? builder.CreateAddrSpaceCast(pointer, builder.getPtrTy(space)) : pointer,
        length->getType());
  };
  llvm::Value* to = address(move.getRawDest());
  llvm::Value* goes_forward = builder.CreateICmpULT(to, address(move.getRawSource()));
  llvm::Value* last = builder.CreateSub(length, llvm::ConstantInt::get(length->getType(), 1));
  repeat(move, length, [&](llvm::IRBuilder<>& inside, llvm::Value* step) {
    llvm::Value* index = inside.CreateSelect(goes_forward, step, inside.CreateSub(last, step));
    llvm::Value* byte = inside.CreateLoad(inside.getInt8Ty(),
                                          inside.CreateInBoundsPtrAdd(move.getRawSource(), index),
                                          move.isVolatile());
    inside.CreateStore(byte, inside.CreateInBoundsPtrAdd(move.getRawDest(), index),
                       move.isVolatile());
  });
}

/// Not every driver makes the copy that `ByVal` asks for, unless the function is a kernel.
void copy_struct_parameters(llvm::Function& function) {
  for (llvm::Argument& argument : function.args()) {
    if (argument.hasByValAttr()) {
      llvm::IRBuilder<> builder{&function.getEntryBlock().front()};
      llvm::AllocaInst* copy = builder.CreateAlloca(argument.getParamByValType());
      const llvm::Align alignment = argument.getParamAlign().valueOrOne();
      copy->setAlignment(std::max(copy->getAlign(), alignment));
      argument.replaceAllUsesWith(copy);
      const llvm::DataLayout& layout = function.getDataLayout();
      builder.CreateMemCpy(
          copy, alignment, &argument, alignment,
          llvm::ConstantInt::get(builder.getIntPtrTy(layout),
                                 layout.getTypeAllocSize(copy->getAllocatedType())));
      argument.removeAttr(llvm::Attribute::ByVal);
    }
  }
}

}  // namespace

void expand_memory_operations(llvm::Module& module) {
  std::vector<llvm::Instruction*> found;
  for (llvm::Function& function : module) {
    if (!function.isDeclaration() && !function.hasKernelCallingConv()) {
      copy_struct_parameters(function);
    }
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (llvm::isa<llvm::MemSetInst, llvm::MemMoveInst>(instruction)) {
        found.push_back(&instruction);
      }
    }
  }
  for (llvm::Instruction* instruction : found) {
    if (auto* fill = llvm::dyn_cast<llvm::MemSetInst>(instruction)) {
      expand_fill(*fill);
    } else {
      expand_move(*llvm::cast<llvm::MemMoveInst>(instruction));
    }
    instruction->eraseFromParent();
  }
}

}  // namespace clpc::compiler::spirv
