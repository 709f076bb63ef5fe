#include "compiler/simulation/unset_values.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "base/text.hpp"
#include "compiler/backend/builtin_names.hpp"
#include "compiler/instrumenting/origins.hpp"

namespace clpc::compiler::simulation {
namespace {

using llvm::Value;

/// A bit for each component, and one for a scalar.
using Lanes = std::uint32_t;

unsigned width_of(const Value& value) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(value.getType());
  return vector != nullptr ? vector->getNumElements() : 1;
}

Lanes all_lanes(const Value& value) {
  return width_of(value) > 16 ? 0 : (1U << width_of(value)) - 1;
}

bool is_mark(const Value& value) {
  const auto* frozen = llvm::dyn_cast<llvm::FreezeInst>(&value);
  return frozen != nullptr && llvm::isa<llvm::UndefValue>(frozen->getOperand(0));
}

std::string callee_of(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->getCalledFunction() != nullptr
             ? source_name(*call->getCalledFunction())
             : "";
}

/// Whether each operand's component matters to the result's. Masks and choices can hide one.
bool uses_all_operands(const llvm::Instruction& instruction) {
  using llvm::Instruction;
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    const std::string name = callee_of(instruction);
    return call->doesNotAccessMemory() && !name.empty() && !base::contains(name, "select") &&
           !base::contains(name, "shuffle") && name != "cross";
  }
  return instruction.isUnaryOp() || llvm::isa<llvm::CmpInst>(instruction) ||
         (instruction.isBinaryOp() && instruction.getOpcode() != Instruction::And &&
          instruction.getOpcode() != Instruction::Or) ||
         (instruction.isCast() && width_of(instruction) == width_of(*instruction.getOperand(0))) ||
         llvm::isa<llvm::GetElementPtrInst>(instruction);
}

class UnsetLanes {
 public:
  /// It starts from everything being unset, so that a sum in a loop stays so.
  explicit UnsetLanes(llvm::Function& kernel) {
    const llvm::ReversePostOrderTraversal order{&kernel};
    for (bool has_changed = true; has_changed;) {
      has_changed = false;
      for (llvm::BasicBlock* block : order) {
        for (llvm::Instruction& instruction : *block) {
          const Lanes lanes = derive(instruction);
          const auto [entry, is_new] = unset_.try_emplace(&instruction, lanes);
          has_changed |= is_new || (entry->second & ~lanes) != 0;
          entry->second &= lanes;
        }
      }
    }
  }

  Lanes of(const Value* value) const {
    const auto found = unset_.find(value);
    return found != unset_.end()                 ? found->second
           : llvm::isa<llvm::Instruction>(value) ? all_lanes(*value)
                                                 : 0;
  }

  /// The name of a variable that the value's unset part comes from.
  std::string source_of(const Value* value) const {
    llvm::SetVector<const Value*> reached;
    reached.insert(value);
    for (std::size_t i = 0; i < reached.size(); ++i) {
      if (is_mark(*reached[i])) {
        return base::split(reached[i]->getName(), ".").at(0);
      }
      for (const Value* operand : llvm::cast<llvm::Instruction>(reached[i])->operands()) {
        if (unset_.lookup(operand) != 0) {
          reached.insert(operand);
        }
      }
    }
    return {};
  }

 private:
  Lanes derive(const llvm::Instruction& instruction) const {
    const auto lane = [&](unsigned operand) {
      const auto* index = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(operand));
      return index != nullptr && index->getZExtValue() < 16 ? Lanes{1} << index->getZExtValue() : 0;
    };
    const auto operand = [&](unsigned index) { return of(instruction.getOperand(index)); };
    Lanes lanes = 0;
    if (is_mark(instruction) || llvm::isa<llvm::PHINode>(instruction)) {
      lanes = all_lanes(instruction);
      for (unsigned i = 0; !is_mark(instruction) && i < instruction.getNumOperands(); ++i) {
        lanes &= operand(i);
      }
    } else if (llvm::isa<llvm::ExtractElementInst>(instruction)) {
      lanes = (operand(0) & lane(1)) != 0 ? 1 : 0;
    } else if (llvm::isa<llvm::InsertElementInst>(instruction) && lane(2) != 0) {
      lanes = (operand(0) & ~lane(2)) | (operand(1) * lane(2));
    } else if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
      const std::uint64_t both = operand(0) | std::uint64_t{operand(1)}
                                                  << width_of(*shuffle->getOperand(0));
      for (const auto [index, from] : llvm::enumerate(shuffle->getShuffleMask())) {
        lanes |= from >= 0 && index < 16 ? static_cast<Lanes>(both >> from & 1) << index : 0;
      }
    } else if (uses_all_operands(instruction)) {
      for (const Value* each : instruction.operands()) {
        lanes |= width_of(*each) == width_of(instruction) ? of(each)
                 : of(each) != 0                          ? all_lanes(instruction)
                                                          : 0;
      }
    }
    return lanes;
  }

  llvm::DenseMap<const Value*, Lanes> unset_;
};

/// What the instruction acts on, with effects outside the work-item.
std::vector<const Value*> needed_by(const llvm::Instruction& instruction) {
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    return store->getPointerAddressSpace() == instrumenting::global_space ||
                   store->getPointerAddressSpace() == instrumenting::local_space
               ? std::vector{store->getPointerOperand(), store->getValueOperand()}
               : std::vector{store->getPointerOperand()};
  }
  const std::string callee = callee_of(instruction);
  if (callee.starts_with("write_image") || callee.starts_with("atom")) {
    const auto arguments = llvm::cast<llvm::CallInst>(instruction).args();
    return {arguments.begin(), arguments.end()};
  }
  const bool needs_first =
      callee.starts_with("vstore") ||
      llvm::isa<llvm::LoadInst, llvm::BranchInst, llvm::SwitchInst, llvm::SelectInst>(instruction);
  return needs_first ? std::vector<const Value*>{instruction.getOperand(0)}
                     : std::vector<const Value*>{};
}

std::string lanes_text(Lanes lanes, unsigned width) {
  std::string text = width <= 4 ? "." : ".s";
  for (unsigned i = 0; i < width; ++i) {
    text += (lanes >> i & 1) == 0 ? "" : std::string{(width <= 4 ? "xyzw" : "0123456789abcdef")[i]};
  }
  return text;
}

}  // namespace

void mark_unset_variables(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      llvm::Type* type = variable != nullptr ? variable->getAllocatedType() : nullptr;
      const std::string name = variable != nullptr ? instrumenting::declared_name(*variable) : "";
      // Clang has variables of its own.
      if (!name.empty() && !base::has_word("retval cleanup tmp", name) &&
          (type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy()) &&
          llvm::isAllocaPromotable(variable)) {
        llvm::IRBuilder<> builder{variable->getNextNode()};
        builder.CreateStore(builder.CreateFreeze(llvm::UndefValue::get(type), name + ".unset"),
                            variable);
      }
    }
  }
}

void find_unset_values(llvm::Function& kernel, std::vector<Suspicion>& found) {
  const UnsetLanes unset{kernel};
  std::set<std::string> reported;
  for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal{&kernel}) {
    for (const llvm::Instruction& instruction : *block) {
      for (const Value* value : needed_by(instruction)) {
        const Lanes lanes = unset.of(value);
        const std::string name = lanes != 0 ? unset.source_of(value) : "";
        if (!name.empty() && reported.insert(name).second) {
          found.push_back(
              {"unset-variable", &instruction,
               lanes == all_lanes(*value)
                   ? "this uses '" + name + "', or a component of it, which nothing has set"
                   : "in this value, " + lanes_text(lanes, width_of(*value)) +
                         " comes from a part of '" + name + "' that nothing has set"});
        }
      }
    }
  }
}

}  // namespace clpc::compiler::simulation
