// An initialiser is one instruction of at most 65,535 words, and may name only earlier variables.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/targets/spirv/lowering/lowering.hpp"

namespace clpc::compiler::spirv {
namespace {

using llvm::Constant;
using llvm::GlobalVariable;
using Parts = std::vector<Constant*>;

/// Also within the validator's limit on a struct's members.
constexpr std::size_t most_parts = 16'000;

Parts parts_of(const Constant& aggregate) {
  Parts parts;
  while (Constant* part = aggregate.getAggregateElement(parts.size())) {
    parts.push_back(part);
  }
  return parts;
}

/// Lays the parts end to end.
Constant* joined(const Parts& parts) {
  if (parts.size() > most_parts) {
    Parts pieces;
    for (std::size_t start = 0; start < parts.size(); start += most_parts) {
      pieces.push_back(
          joined(llvm::ArrayRef<Constant*>(parts).slice(start).take_front(most_parts).vec()));
    }
    return joined(pieces);
  }
  const bool is_array = llvm::all_of(
      parts, [&](const Constant* part) { return part->getType() == parts[0]->getType(); });
  return is_array ? llvm::ConstantArray::get(
                        llvm::ArrayType::get(parts[0]->getType(), parts.size()), parts)
                  : llvm::ConstantStruct::getAnon(parts, true);
}

bool is_too_long(const llvm::Type* type) {
  return (type->isArrayTy() ? type->getArrayNumElements() : type->getNumContainedTypes()) >
             most_parts ||
         llvm::any_of(type->subtypes(), is_too_long);
}

/// The same bytes, in a type whose arrays are all short.
Constant* shortened(Constant* value, const llvm::DataLayout& layout) {
  auto* record = llvm::dyn_cast<llvm::StructType>(value->getType());
  if (!is_too_long(value->getType()) || llvm::isa<llvm::UndefValue>(value) ||
      value->isNullValue()) {
    return value;
  }
  Parts parts;
  const Parts original = parts_of(*value);
  for (unsigned i = 0; i < original.size(); ++i) {
    parts.push_back(shortened(original[i], layout));
    if (record != nullptr) {
      const llvm::StructLayout& places = *layout.getStructLayout(record);
      const std::uint64_t next =
          i + 1 < original.size() ? places.getElementOffset(i + 1) : places.getSizeInBytes();
      if (const std::uint64_t gap =
              next - places.getElementOffset(i) - layout.getTypeAllocSize(original[i]->getType())) {
        parts.push_back(Constant::getNullValue(
            llvm::ArrayType::get(llvm::Type::getInt8Ty(value->getContext()), gap)));
      }
    }
  }
  return joined(parts);
}

/// Where variables point to each other in a circle, one of those addresses is stored as a *token*:
/// a number near the top of the address range, which each load of a pointer turns back. C allows a
/// pointer several representations.
class CycleBreaker {
 public:
  explicit CycleBreaker(llvm::Module& module) : module_{module}, layout_{module.getDataLayout()} {}

  void run() {
    for (GlobalVariable& variable : module_.globals()) {
      visit(variable);
    }
    std::vector<llvm::LoadInst*> loads;
    for (llvm::Function& function : module_) {
      for (llvm::Instruction& instruction : llvm::instructions(function)) {
        if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
            load != nullptr && load->getType()->isPointerTy()) {
          loads.push_back(load);
        }
      }
    }
    for (llvm::LoadInst* load : loads) {
      for (const auto& [key, first] : tokens_) {
        if (key.second == load->getType()) {
          turn_back(*load, *key.first, first);
        }
      }
    }
  }

 private:
  std::uint64_t size_of(const GlobalVariable& variable) const {
    return layout_.getTypeAllocSize(variable.getValueType());
  }
  Constant* number(std::int64_t value) const {
    return llvm::ConstantInt::getSigned(layout_.getIntPtrType(module_.getContext()), value);
  }

  void visit(GlobalVariable& variable) {
    if (variable.hasInitializer() && is_open_.try_emplace(&variable, true).second) {
      variable.setInitializer(without_cycles(variable.getInitializer()));
      is_open_[&variable] = false;
    }
  }

  Constant* without_cycles(Constant* value) {
    if (llvm::isa<llvm::ConstantAggregate>(value) && !value->getType()->isVectorTy()) {
      Parts parts = parts_of(*value);
      for (Constant*& part : parts) {
        part = without_cycles(part);
      }
      auto* record = llvm::dyn_cast<llvm::StructType>(value->getType());
      return record != nullptr
                 ? llvm::ConstantStruct::get(record, parts)
                 : llvm::ConstantArray::get(llvm::cast<llvm::ArrayType>(value->getType()), parts);
    }
    llvm::APInt offset{layout_.getPointerSizeInBits(), 0};
    auto* target = value->getType()->isPointerTy()
                       ? llvm::dyn_cast<GlobalVariable>(
                             value->stripAndAccumulateConstantOffsets(layout_, offset, true))
                       : nullptr;
    if (target == nullptr) {
      return value;
    }
    visit(*target);
    if (!is_open_.lookup(target)) {
      return value;
    }
    std::int64_t& first = tokens_[{target, value->getType()}];
    if (first == 0) {
      first = lowest_token_ -= static_cast<std::int64_t>(llvm::alignTo(size_of(*target) + 1, 4096));
    }
    return llvm::ConstantExpr::getIntToPtr(number(first + offset.getSExtValue()), value->getType());
  }

  void turn_back(llvm::LoadInst& load, GlobalVariable& variable, std::int64_t first) {
    const auto uses = llvm::to_vector(llvm::make_pointer_range(load.uses()));
    llvm::IRBuilder<> builder{load.getNextNode()};
    llvm::Value* offset =
        builder.CreateSub(builder.CreatePtrToInt(&load, number(0)->getType()), number(first));
    llvm::Value* is_token =
        builder.CreateICmpULE(offset, number(static_cast<std::int64_t>(size_of(variable))));
    llvm::Value* address =
        builder.CreatePtrAdd(builder.CreateAddrSpaceCast(&variable, load.getType()), offset);
    llvm::Value* pointer = builder.CreateSelect(is_token, address, &load);
    for (llvm::Use* use : uses) {
      use->set(pointer);
    }
  }

  llvm::Module& module_;
  const llvm::DataLayout& layout_;
  /// True while the variable's own initialiser is being visited.
  llvm::DenseMap<GlobalVariable*, bool> is_open_;
  /// For a variable and a type of pointer, the token of its first byte.
  llvm::MapVector<std::pair<GlobalVariable*, llvm::Type*>, std::int64_t> tokens_;
  /// Some devices take -1 for null.
  std::int64_t lowest_token_ = -4096;
};

}  // namespace

void reshape_initialisers(llvm::Module& module) {
  CycleBreaker{module}.run();
  for (GlobalVariable& variable : module.globals()) {
    if (variable.hasInitializer()) {
      variable.setAlignment(module.getDataLayout().getPreferredAlign(&variable));
      variable.replaceInitializer(shortened(variable.getInitializer(), module.getDataLayout()));
    }
  }
}

}  // namespace clpc::compiler::spirv
