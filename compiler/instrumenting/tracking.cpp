#include "compiler/instrumenting/tracking.hpp"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/instrumenting/barriers.hpp"
#include "compiler/instrumenting/device_library.hpp"
#include "sanitizer/device_memory.hpp"

namespace clpc::compiler::instrumenting {
namespace {

using sanitizer::Object;

/// Work-items that write equal numbers get equal digests. Any other write gets one of its own.
Value* digest_of_value(const Kernel& kernel, llvm::IRBuilder<>& builder, const Access& access) {
  auto* store = llvm::dyn_cast<llvm::StoreInst>(access.instruction);
  Value* value = store != nullptr ? store->getValueOperand() : nullptr;
  if (value == nullptr || value->getType()->getScalarSizeInBits() == 0) {
    return access.writes ? static_cast<Value*>(kernel.call(builder, "clpc_local_id"))
                         : builder.getInt64(0);
  }
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(value->getType());
  Value* digest = builder.getInt64(0);
  for (unsigned i = 0; i < (vector != nullptr ? vector->getNumElements() : 1); ++i) {
    Value* part = vector != nullptr ? builder.CreateExtractElement(value, i) : value;
    Value* bits =
        builder.CreateBitCast(part, builder.getIntNTy(part->getType()->getScalarSizeInBits()));
    digest = builder.CreateAdd(builder.CreateMul(digest, builder.getInt64(1'000'003)),
                               builder.CreateZExt(bits, builder.getInt64Ty()));
  }
  return digest;
}

class Tracker {
 public:
  /// `1 << shift` bytes share a cell.
  Tracker(Kernel& kernel, unsigned shift) : kernel_{kernel}, shift_{shift} {
    llvm::IRBuilder<> builder{kernel.prologue()};
    slot_ = kernel.call(builder, "clpc_find_slot", kernel.header());
    for (llvm::AllocaInst*& count : barriers_) {
      count = kernel.add_variable(builder.getInt32(0));
    }
    for (llvm::CallInst* barrier : find_barriers(kernel.function())) {
      builder.SetInsertPoint(barrier->getNextNode());
      for (unsigned fence = 0; fence < barriers_.size(); ++fence) {
        Value* has_fence =
            builder.CreateAnd(builder.CreateLShr(barrier->getArgOperand(0), fence), 1);
        builder.CreateStore(builder.CreateAdd(barriers_so_far(builder, fence), has_fence),
                            barriers_.at(fence));
      }
    }
  }

  void track(const LocatedAccess& access) const {
    llvm::IRBuilder<> builder{access.instruction};
    Value* marks = marks_of(builder, access.origin.object);
    // Most groups have no slot, and most buffers that are read have no marks.
    Value* is_wanted =
        builder.CreateOr(builder.CreateICmpNE(slot_, builder.getInt64(sanitizer::untracked)),
                         builder.CreateIsNotNull(marks));
    builder.SetInsertPoint(
        llvm::SplitBlockAndInsertIfThen(is_wanted, access.instruction->getIterator(), false));
    const auto site = [&](Fault fault, bool writes) {
      return kernel_.site({fault, {}, writes, access.fixed_size()}, *access.instruction);
    };
    const unsigned manner =
        (access.writes ? how::writes : 0) | (access.is_atomic ? how::is_atomic : 0) |
        (access.needs_value ? how::needs_value : 0) | shift_ << how::first_free_bit;
    kernel_.call(builder, "clpc_track",
                 {kernel_.header(), kernel_.records(), kernel_.race_tables(), slot_, marks,
                  site(Fault::data_race, access.writes), site(Fault::uninitialized, false),
                  access.origin.object, access.origin.offset, access.size, builder.getInt32(manner),
                  barriers_so_far(builder, 0), barriers_so_far(builder, 1),
                  digest_of_value(kernel_, builder, access)});
  }

 private:
  Value* barriers_so_far(llvm::IRBuilder<>& builder, unsigned fence) const {
    return builder.CreateLoad(builder.getInt32Ty(), barriers_.at(fence));
  }

  /// Null for an object that has no buffer of them.
  Value* marks_of(llvm::IRBuilder<>& builder, Value* object) const {
    const sanitizer::Plan& plan = kernel_.plan();
    Value* marks = llvm::Constant::getNullValue(kernel_.header()->getType());
    for (unsigned number = 0; number < plan.objects.size(); ++number) {
      const Object& each = plan.objects[number];
      const auto marked = llvm::find(plan.marked_parameters, each.parameter);
      if (each.kind != Object::Kind::argument || marked == plan.marked_parameters.end()) {
        continue;
      }
      Value* own = kernel_.marks(static_cast<std::size_t>(marked - plan.marked_parameters.begin()));
      if (object == builder.getInt32(number)) {
        return own;
      }
      if (!llvm::isa<llvm::Constant>(object)) {
        marks = builder.CreateSelect(builder.CreateICmpEQ(object, builder.getInt32(number)), own,
                                     marks);
      }
    }
    return marks;
  }

  Kernel& kernel_;
  unsigned shift_;
  Value* slot_ = nullptr;
  /// With a fence for local memory, and with one for global memory.
  std::array<llvm::AllocaInst*, 2> barriers_{};
};

}  // namespace

void track_accesses(Kernel& kernel, const Origins& origins, std::vector<LocatedAccess> accesses,
                    bool are_aligned) {
  std::erase_if(accesses, [&](const LocatedAccess& access) {
    const Object* object = origins.fixed_object(access.origin);
    return object != nullptr && object->kind != Object::Kind::argument &&
           object->kind != Object::Kind::local_variable;
  });
  if (accesses.empty()) {
    return;
  }
  // As many bytes as every access touches together, up to those of a `float4`.
  std::uint64_t sizes = are_aligned ? 16 : 1;
  for (const LocatedAccess& access : accesses) {
    sizes |= access.alignment | (access.fixed_size() != 0 ? access.fixed_size() : 1);
  }
  const Tracker tracker{kernel, static_cast<unsigned>(std::countr_zero(sizes))};
  for (const LocatedAccess& access : accesses) {
    tracker.track(access);
  }
  kernel.plan().samples_groups = true;
  kernel.plan().race_unit = std::uint64_t{1} << std::countr_zero(sizes);
}

}  // namespace clpc::compiler::instrumenting
