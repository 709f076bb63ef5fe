#include "compiler/instrumenting/accesses.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "base/text.hpp"
#include "compiler/backend/builtin_names.hpp"

namespace clpc::compiler::instrumenting {
namespace {

/// Of what a built-in's parameter points to. Three components take the room of four.
std::uint64_t pointee_size(const llvm::CallInst& call, unsigned parameter) {
  const std::vector<ParameterType> types = source_parameters(*call.getCalledFunction());
  // A type that repeats an earlier one can be missing from the list.
  const ParameterType& type = types.at(std::min<std::size_t>(parameter, types.size() - 1));
  return type.bits / 8 * llvm::PowerOf2Ceil(type.width);
}

/// Where it sets several components, Clang reads the others only to write them back.
bool is_only_written_back(const llvm::Instruction& load) {
  const llvm::User* mixed = load.hasOneUse() ? load.user_back() : nullptr;
  const auto* store =
      mixed != nullptr && llvm::isa<llvm::ShuffleVectorInst>(mixed) && mixed->hasOneUse()
          ? llvm::dyn_cast<llvm::StoreInst>(mixed->user_back())
          : nullptr;
  return store != nullptr && store->getPointerOperand() == load.getOperand(0);
}

class AccessFinder {
 public:
  explicit AccessFinder(llvm::Function& function) : function_{function} {}

  Accesses find() {
    for (const auto& [call, name] : builtin_calls(function_)) {
      add_builtin(*call, name);
    }
    for (llvm::Instruction& instruction : llvm::instructions(function_)) {
      add_instruction(instruction);
    }
    return {std::move(found_), std::move(others_)};
  }

 private:
  Value* number(std::uint64_t value) const {
    return llvm::ConstantInt::get(llvm::Type::getInt64Ty(function_.getContext()), value);
  }

  Value* size_of(llvm::Type* type) const {
    return number(function_.getDataLayout().getTypeStoreSize(type));
  }

  void add_instruction(llvm::Instruction& instruction) {
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      found_.push_back({load, 0, size_of(load->getType()), load->getAlign().value(),
                        !is_only_written_back(*load), false,
                        load->isAtomic() || load->isVolatile()});
    } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      found_.push_back({store, 1, size_of(store->getValueOperand()->getType()),
                        store->getAlign().value(), false, true, store->isAtomic()});
    } else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
      Value* size = size_of(instruction.getOperand(1)->getType());
      found_.push_back({&instruction, 0, size, llvm::cast<llvm::ConstantInt>(size)->getZExtValue(),
                        true, true, true});
    } else if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
      Value* size = llvm::IRBuilder<>{block}.CreateZExt(block->getLength(), number(0)->getType());
      if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(block)) {
        found_.push_back({copy, 1, size, copy->getSourceAlign().valueOrOne().value(), true, false});
      }
      found_.push_back({block, 0, size, block->getDestAlign().valueOrOne().value(), false, true});
    } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
               call != nullptr && call->isInlineAsm()) {
      note_if_given_memory(*call, "asm");
    }
  }

  void add_builtin(llvm::CallInst& call, const std::string& name) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (vector_function_.match(name, &parts)) {
      add_vector_access(call, parts[1] == "store", !parts[2].empty(),
                        parts[4].empty() ? 1 : std::stoul(parts[4].str()), !parts[3].empty());
    } else if (name.starts_with("atom") && name != "atomic_work_item_fence") {
      add_atomic(call, name);
    } else if (base::has_word("fract modf sincos frexp lgamma_r remquo", name)) {
      const bool gives_ints = base::has_word("frexp lgamma_r remquo", name);
      llvm::Type* type =
          gives_ints ? call.getType()->getWithNewType(llvm::Type::getInt32Ty(call.getContext()))
                     : call.getType();
      found_.push_back({&call, call.arg_size() - 1, size_of(type),
                        call.getDataLayout().getABITypeAlign(type).value(), false, true});
    } else if (!base::has_word("printf prefetch to_global to_local to_private get_fence", name) &&
               !base::contains(name, "_image")) {
      note_if_given_memory(call, "'" + name + "'");
    }
  }

  /// `vload4`, `vstore_half2_rte`, `vloada_half3` and their kin.
  void add_vector_access(llvm::CallInst& call, bool stores, bool is_aligned, std::uint64_t count,
                         bool of_halves) {
    const unsigned pointer = stores ? 2 : 1;
    llvm::Type* values = stores ? call.getArgOperand(0)->getType() : call.getType();
    const std::uint64_t element = of_halves ? 2 : values->getScalarSizeInBits() / 8;
    const std::uint64_t stride = element * (is_aligned ? llvm::PowerOf2Ceil(count) : count);
    llvm::IRBuilder<> builder{&call};
    Value* index = builder.CreateSExt(call.getArgOperand(pointer - 1), builder.getInt64Ty());
    found_.push_back({&call, pointer, number(element * count), is_aligned ? stride : element,
                      !stores, stores, false, builder.CreateMul(index, number(stride))});
  }

  void add_atomic(llvm::CallInst& call, const std::string& name) {
    const auto has = [&](const char* part) { return base::contains(name, part); };
    const std::uint64_t size = pointee_size(call, 0);
    const bool only_writes = has("store") || has("init") || has("clear") || has("_xchg") ||
                             name.starts_with("atomic_exchange");
    found_.push_back({&call, 0, number(size), size, !only_writes, !has("load"), true});
    if (has("compare_exchange")) {
      found_.push_back({&call, 1, number(size), size, true, true});
    }
  }

  void note_if_given_memory(const llvm::CallInst& call, const std::string& subject) {
    if (llvm::any_of(call.args(),
                     [](const Value* each) { return each->getType()->isPointerTy(); })) {
      others_.insert(subject);
    }
  }

  llvm::Function& function_;
  std::set<std::string> others_;
  llvm::Regex vector_function_{"^v(load|store)(a?)(_half)?([0-9]*)(_rt[ezpn])?$"};
  std::vector<Access> found_;
};

/// The address of one component of the vector that is loaded, and its alignment.
std::pair<Value*, llvm::Align> component_of(llvm::IRBuilder<>& builder, llvm::LoadInst& load,
                                            Value* index) {
  llvm::Type* element = load.getType()->getScalarType();
  return {builder.CreateGEP(element, load.getPointerOperand(), index),
          llvm::commonAlignment(load.getAlign(), element->getScalarSizeInBits() / 8)};
}

void narrow(llvm::LoadInst& load) {
  auto* user = llvm::cast<llvm::Instruction>(load.user_back());
  if (auto* extraction = llvm::dyn_cast<llvm::ExtractElementInst>(user);
      extraction != nullptr && extraction == load.getNextNode()) {
    llvm::IRBuilder<> builder{&load};
    const auto [address, alignment] = component_of(builder, load, extraction->getIndexOperand());
    extraction->replaceAllUsesWith(
        builder.CreateAlignedLoad(extraction->getType(), address, alignment));
    extraction->eraseFromParent();
    load.eraseFromParent();
    return;
  }
  auto* store = user->hasOneUse() ? llvm::dyn_cast<llvm::StoreInst>(user->user_back()) : nullptr;
  if (llvm::isa<llvm::InsertElementInst>(user) && user == load.getNextNode() && store != nullptr &&
      store == user->getNextNode() && store->getPointerOperand() == load.getPointerOperand()) {
    llvm::IRBuilder<> builder{store};
    const auto [address, alignment] = component_of(builder, load, user->getOperand(2));
    builder.CreateAlignedStore(user->getOperand(1), address, alignment);
    store->eraseFromParent();
    user->eraseFromParent();
    load.eraseFromParent();
  }
}

/// Each work-item copies every `local size`th element.
void expand_copy(Kernel& kernel, llvm::CallInst& call, bool is_strided) {
  llvm::IRBuilder<> builder{&call};
  const auto widened = [&](unsigned index) {
    return builder.CreateZExt(call.getArgOperand(index), builder.getInt64Ty());
  };
  Value* count = widened(2);
  Value* stride = is_strided ? widened(3) : builder.getInt64(1);
  Value* first = kernel.call(builder, "clpc_local_id");
  Value* step = kernel.call(builder, "clpc_local_size");
  Value* rounds =
      builder.CreateUDiv(builder.CreateSub(builder.CreateAdd(count, step),
                                           builder.CreateAdd(first, builder.getInt64(1))),
                         step);
  llvm::Instruction* if_any =
      llvm::SplitBlockAndInsertIfThen(builder.CreateIsNotNull(rounds), call.getIterator(), false);
  const auto [body, round] = llvm::SplitBlockAndInsertSimpleForLoop(rounds, if_any->getIterator());
  builder.SetInsertPoint(body);
  builder.SetCurrentDebugLocation(call.getDebugLoc());

  const std::uint64_t size = pointee_size(call, 0);
  Value* index = builder.CreateAdd(first, builder.CreateMul(round, step));
  const auto element_of = [&](Value* pointer) {
    const bool is_local = pointer->getType()->getPointerAddressSpace() == local_space;
    Value* place = is_local ? index : builder.CreateMul(index, stride);
    return builder.CreatePtrAdd(pointer, builder.CreateMul(place, builder.getInt64(size)));
  };
  Value* to = element_of(call.getArgOperand(0));
  builder.CreateMemCpy(to, llvm::Align{size}, element_of(call.getArgOperand(1)), llvm::Align{size},
                       size);
  call.replaceAllUsesWith(call.getArgOperand(call.arg_size() - 1));
  call.eraseFromParent();
}

}  // namespace

std::uint64_t Access::fixed_size() const {
  const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(static_cast<Value*>(size));
  return fixed != nullptr ? fixed->getZExtValue() : 0;
}

void narrow_vector_accesses(llvm::Function& function) {
  std::vector<llvm::LoadInst*> loads;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    if (load != nullptr && load->getType()->isVectorTy() && load->isSimple() && load->hasOneUse()) {
      loads.push_back(load);
    }
  }
  for (llvm::LoadInst* load : loads) {
    narrow(*load);
  }
}

void expand_asynchronous_copies(Kernel& kernel) {
  constexpr unsigned both_fences = 3;
  for (const auto& [call, name] : builtin_calls(kernel.function())) {
    if (name == "async_work_group_copy" || name == "async_work_group_strided_copy") {
      expand_copy(kernel, *call, base::contains(name, "strided"));
    } else if (name == "wait_group_events") {
      llvm::IRBuilder<> builder{call};
      kernel.call(builder, "_Z7barrierj", builder.getInt32(both_fences));
      call->eraseFromParent();
    }
  }
}

Accesses find_accesses(llvm::Function& function) {
  return AccessFinder{function}.find();
}

}  // namespace clpc::compiler::instrumenting
