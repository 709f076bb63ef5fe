#include "compiler/instrumenting/guards.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/backend/loop_analyses.hpp"

namespace clpc::compiler::instrumenting {
namespace {

bool is_always_true(const Value* condition) {
  const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(condition);
  return fixed != nullptr && fixed->isOne();
}

/// Puts it under the condition, and gives the place for what happens instead.
llvm::Instruction* run_only_if(Value* condition, llvm::Instruction& instruction) {
  llvm::Instruction* if_so = nullptr;
  llvm::Instruction* otherwise = nullptr;
  llvm::SplitBlockAndInsertIfThenElse(condition, instruction.getIterator(), &if_so, &otherwise);
  if (llvm::Type* type = instruction.getType(); !type->isVoidTy()) {
    llvm::PHINode* result = llvm::IRBuilder<>{&instruction}.CreatePHI(type, 2);
    instruction.replaceAllUsesWith(result);
    result->addIncoming(&instruction, if_so->getParent());
    // A loop that compares and exchanges must end.
    result->addIncoming(type->isIntegerTy(1) ? llvm::ConstantInt::getTrue(type)
                                             : llvm::Constant::getNullValue(type),
                        otherwise->getParent());
  }
  instruction.moveBefore(if_so->getIterator());
  return otherwise;
}

Value* is_within(llvm::IRBuilder<>& builder, Value* offset, Value* size, Value* limit) {
  // One comparison with the offset, which is all that changes in a loop. No limit is near 2^63.
  Value* end = builder.CreateAdd(builder.CreateSub(limit, size), builder.getInt64(1));
  return builder.CreateICmpULT(
      offset, builder.CreateSelect(builder.CreateICmpULE(size, limit), end, builder.getInt64(0)));
}

Value* is_aligned(llvm::IRBuilder<>& builder, Value* offset, std::uint64_t alignment) {
  const llvm::KnownBits known =
      llvm::computeKnownBits(offset, builder.GetInsertBlock()->getDataLayout());
  return known.countMinTrailingZeros() >= llvm::Log2_64(alignment)
             ? builder.getTrue()
             : builder.CreateIsNull(builder.CreateAnd(offset, alignment - 1));
}

void guard(Kernel& kernel, Origins& origins, const LocatedAccess& access, bool checks_alignment) {
  llvm::Instruction& instruction = *access.instruction;
  const auto [object, offset] = access.origin;
  const auto site = [&](Fault fault) {
    return kernel.site({fault, {}, access.writes, access.fixed_size(), access.alignment},
                       instruction);
  };
  llvm::IRBuilder<> builder{&instruction};
  const auto report_if = [&](Value* condition, Fault fault) {
    if (!llvm::isa<llvm::Constant>(condition)) {
      builder.SetInsertPoint(
          llvm::SplitBlockAndInsertIfThen(condition, instruction.getIterator(), false));
      kernel.report(builder, site(fault), object, offset, access.size);
      builder.SetInsertPoint(&instruction);
    }
  };
  if (origins.may_be_unknown()) {
    report_if(builder.CreateICmpEQ(object, builder.getInt32(sanitizer::unknown_object)),
              Fault::unknown_pointer);
  }
  // This one goes ahead. It harms no device, and what follows often relies on it.
  if (access.writes) {
    report_if(origins.is_read_only(builder, object), Fault::wrong_argument);
  }
  Value* inside = access.is_surely_inside
                      ? builder.getTrue()
                      : is_within(builder, offset, access.size, origins.size_of(builder, object));
  Value* aligned =
      checks_alignment ? is_aligned(builder, offset, access.alignment) : builder.getTrue();
  if (is_always_true(inside) && is_always_true(aligned)) {
    return;
  }
  const bool is_surely_aligned = is_always_true(aligned);
  builder.SetInsertPoint(
      run_only_if(is_surely_aligned ? inside : builder.CreateAnd(inside, aligned), instruction));
  Value* failed = site(Fault::out_of_bounds);
  if (!is_surely_aligned) {
    failed = builder.CreateSelect(inside, site(Fault::misaligned), failed);
  }
  kernel.report(builder, failed, object, offset, access.size);
}

}  // namespace

void assume_local_size(Kernel& kernel, const std::vector<std::uint64_t>& size) {
  for (const auto& [call, name] : builtin_calls(kernel.function())) {
    const auto* axis = name == "get_local_id"
                           ? llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(0))
                           : nullptr;
    if (axis != nullptr && axis->getZExtValue() < size.size()) {
      const unsigned bits = call->getType()->getIntegerBitWidth();
      call->addRangeRetAttr({llvm::APInt{bits, 0}, llvm::APInt{bits, size[axis->getZExtValue()]}});
    }
  }
}

std::vector<LocatedAccess> locate_accesses(Kernel& kernel, Origins& origins) {
  std::vector<LocatedAccess> located;
  const Accesses found = find_accesses(kernel.function());
  for (const std::string& other : found.others) {
    kernel.note_gap("what " + other + " does with a pointer, and so unwritten memory");
    kernel.plan().writes_unseen = true;
  }
  for (const Access& access : found.accesses) {
    Origin origin = origins.of(access.pointer());
    if (access.offset != nullptr) {
      origin.offset = llvm::IRBuilder<>{access.instruction}.CreateAdd(origin.offset, access.offset);
    }
    located.push_back({access, origin});
  }
  LoopAnalyses analyses{kernel.function()};
  for (LocatedAccess& access : located) {
    const sanitizer::Object* object = origins.fixed_object(access.origin);
    const std::uint64_t size = access.fixed_size();
    access.is_surely_inside =
        object != nullptr && size != 0 && size <= object->size &&
        analyses.evolution.getUnsignedRangeMax(analyses.evolution.getSCEV(access.origin.offset))
            .ule(object->size - size);
  }
  return located;
}

void guard_accesses(Kernel& kernel, Origins& origins, const std::vector<LocatedAccess>& accesses,
                    bool checks_alignment) {
  for (const LocatedAccess& access : accesses) {
    guard(kernel, origins, access, checks_alignment);
  }
}

void guard_divisions(Kernel& kernel) {
  std::vector<llvm::Instruction*> divisions;
  for (llvm::Instruction& instruction : llvm::instructions(kernel.function())) {
    if (instruction.isIntDivRem() &&
        !llvm::isKnownNonZero(instruction.getOperand(1), kernel.function().getDataLayout())) {
      divisions.push_back(&instruction);
    }
  }
  for (llvm::Instruction* division : divisions) {
    llvm::IRBuilder<> builder{division};
    Value* divisor = division->getOperand(1);
    Value* is_zero = builder.CreateIsNull(divisor);
    division->setOperand(
        1, builder.CreateSelect(is_zero, llvm::ConstantInt::get(divisor->getType(), 1), divisor));
    Value* has_zero = is_zero;
    if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(divisor->getType())) {
      has_zero = builder.getFalse();
      for (unsigned i = 0; i < vector->getNumElements(); ++i) {
        has_zero = builder.CreateOr(builder.CreateExtractElement(is_zero, i), has_zero);
      }
    }
    builder.SetInsertPoint(
        llvm::SplitBlockAndInsertIfThen(has_zero, division->getIterator(), false));
    kernel.report(builder, kernel.site({Fault::division_by_zero, {}}, *division));
  }
}

}  // namespace clpc::compiler::instrumenting
