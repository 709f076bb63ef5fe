#include "compiler/simulation/work_item.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include "base/text.hpp"

namespace clpc::compiler::simulation {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

Term known(llvm::Constant* constant) {
  return {constant, llvm::hash_value(constant)};
}

/// As the result, depends on what `operand` does.
void inherit(Term& result, const Term& operand) {
  result.varies |= operand.varies;
  result.is_global |= operand.is_global;
}

class WorkItem {
 public:
  WorkItem(const Code& code, const bundle::WorkSize& id, const bundle::WorkSize& size)
      : code_{code}, layout_{code.kernel.getDataLayout()}, id_{id}, size_{size} {}

  std::vector<Step> run() {
    constexpr std::size_t most_instructions = 10'000;
    const BasicBlock* before = nullptr;
    std::size_t count = 0;
    for (BasicBlock* block = &code_.kernel.getEntryBlock();
         block != nullptr && count < most_instructions;) {
      enter(*block, before);
      for (Instruction& instruction :
           llvm::make_range(block->getFirstNonPHIIt(), std::prev(block->end()))) {
        execute(instruction);
      }
      count += block->size();
      before = std::exchange(block, successor_of(*block));
    }
    return std::move(steps_);
  }

 private:
  llvm::Constant* offset(std::int64_t bytes) const {
    return llvm::ConstantInt::getSigned(llvm::Type::getInt64Ty(code_.kernel.getContext()), bytes);
  }

  Term term_of(const llvm::Value* value) const {
    if (const auto found = terms_.find(value); found != terms_.end()) {
      return found->second;
    }
    if (value->getType()->isPointerTy()) {
      llvm::APInt bytes{layout_.getIndexTypeSizeInBits(value->getType()), 0};
      const llvm::Value* start = value->stripAndAccumulateConstantOffsets(layout_, bytes, true);
      Term pointer = known(offset(bytes.getSExtValue()));
      pointer.object = start;
      return pointer;
    }
    return llvm::isa<llvm::Constant>(value) && !llvm::isa<llvm::UndefValue>(value)
               ? known(const_cast<llvm::Constant*>(llvm::cast<llvm::Constant>(value)))
               : Term{nullptr, llvm::hash_value(value)};
  }

  void enter(const BasicBlock& block, const BasicBlock* before) {
    bool follows_guess = false;
    for (; !guesses_.empty() && guesses_.back().first == &block; guesses_.pop_back()) {
      follows_guess |= guesses_.back().second != Doubt::none;
    }
    std::vector<std::pair<const llvm::Value*, Term>> values;
    for (const llvm::PHINode& phi : block.phis()) {
      Term term = term_of(phi.getIncomingValueForBlock(before));
      // Another guess would have given another value.
      values.emplace_back(&phi, follows_guess ? own_symbol(&phi) : term);
    }
    for (const auto& [phi, term] : values) {
      terms_[phi] = term;
    }
  }

  /// Equal to no other.
  Term own_symbol(const llvm::Value* value) {
    return {nullptr, llvm::hash_combine(value, id_[0], id_[1], id_[2], ++own_symbols_), nullptr,
            true};
  }

  void execute(Instruction& instruction) {
    Term result = compute(instruction);
    if (const auto found = code_.accesses_of.find(&instruction); found != code_.accesses_of.end()) {
      for (const instrumenting::Access* access : found->second) {
        touch(*access, result);
      }
    }
    if (!llvm::isa<llvm::AllocaInst>(instruction)) {
      terms_[&instruction] = result;
    }
  }

  Term compute(Instruction& instruction) {
    if (const auto builtin = code_.builtins.find(&instruction); builtin != code_.builtins.end()) {
      if (const std::optional<Term> result = call(instruction, builtin->second)) {
        return *result;
      }
    }
    if (const auto* step = llvm::dyn_cast<llvm::GEPOperator>(&instruction)) {
      return advance(*step);
    }
    if (llvm::isa<llvm::AddrSpaceCastInst>(instruction)) {
      return term_of(instruction.getOperand(0));
    }
    if (const auto choice = llvm::isa<llvm::SelectInst>(instruction)
                                ? term_of(instruction.getOperand(0)).number()
                                : std::nullopt) {
      Term chosen = term_of(instruction.getOperand(*choice != 0 ? 1 : 2));
      inherit(chosen, term_of(instruction.getOperand(0)));
      return chosen;
    }
    const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&instruction);
    Term result{nullptr,
                llvm::hash_combine(instruction.getOpcode(), instruction.getType(),
                                   comparison != nullptr ? comparison->getPredicate()
                                                         : llvm::CmpInst::BAD_ICMP_PREDICATE)};
    std::vector<llvm::Constant*> constants;
    for (const llvm::Value* operand : instruction.operands()) {
      const Term term = term_of(operand);
      constants.push_back(term.object == nullptr ? term.constant : nullptr);
      result.symbol = llvm::hash_combine(result.symbol, term.symbol, term.object);
      inherit(result, term);
    }
    llvm::Constant* folded = instruction.mayReadOrWriteMemory() ||
                                     instruction.getType()->isPointerTy() ||
                                     llvm::is_contained(constants, nullptr)
                                 ? nullptr
                                 : llvm::ConstantFoldInstOperands(&instruction, constants, layout_);
    if (folded != nullptr && !llvm::isa<llvm::UndefValue>(folded)) {
      result.constant = folded;
      result.symbol = known(folded).symbol;
    }
    return result;
  }

  Term plus(Term address, const Term& count, std::int64_t unit) const {
    const auto start = address.number();
    const auto steps = count.number();
    address.constant = start && steps
                           ? offset(static_cast<std::int64_t>(static_cast<std::uint64_t>(*start) +
                                                              static_cast<std::uint64_t>(*steps) *
                                                                  static_cast<std::uint64_t>(unit)))
                           : nullptr;
    address.symbol =
        address.constant != nullptr
            ? known(address.constant).symbol
            : static_cast<std::size_t>(llvm::hash_combine(address.symbol, count.symbol, unit));
    inherit(address, count);
    return address;
  }

  Term advance(const llvm::GEPOperator& step) const {
    const unsigned bits = layout_.getIndexTypeSizeInBits(step.getType());
    llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> indexes;
    llvm::APInt fixed{bits, 0};
    step.collectOffset(layout_, bits, indexes, fixed);
    Term address = plus(term_of(step.getPointerOperand()), known(offset(fixed.getSExtValue())), 1);
    for (const auto& [index, unit] : indexes) {
      address = plus(address, term_of(index), unit.getSExtValue());
    }
    return address;
  }

  std::optional<Term> call(const Instruction& instruction, const std::string& name) {
    if (name == "barrier" || name.starts_with("work_group_") || name == "wait_group_events") {
      phase_ = llvm::hash_combine(phase_, &instruction);
    }
    if (name.starts_with("atom") || base::contains(name, "sub_group") ||
        base::contains(name, "_scan_") || name.ends_with("_linear_id")) {
      return own_symbol(&instruction);
    }
    const auto argument = [&](unsigned index) { return term_of(instruction.getOperand(index)); };
    const auto result = [&](std::int64_t value, unsigned operands) {
      Term term = known(llvm::ConstantInt::get(instruction.getType(),
                                               static_cast<std::uint64_t>(value), true, true));
      for (unsigned i = 0; i < operands; ++i) {
        inherit(term, argument(i));
      }
      return term;
    };
    if (!instruction.getType()->isIntegerTy() || instruction.getNumOperands() < 2 ||
        !argument(0).number()) {
      return std::nullopt;
    }
    const std::int64_t first = argument(0).number().value_or(0);
    const auto axis = static_cast<std::size_t>(first);
    if (base::has_word("get_local_id get_global_id get_local_size get_group_id", name) &&
        axis < id_.size()) {
      Term term = result(
          name == "get_group_id"
              ? 0
              : static_cast<std::int64_t>(name == "get_local_size" ? size_[axis] : id_[axis]),
          0);
      term.is_global = name == "get_global_id" || name == "get_group_id";
      term.varies = name == "get_global_id" || name == "get_local_id";
      return term;
    }
    const unsigned count = instruction.getNumOperands() - 1;
    const std::int64_t second = count > 1 ? argument(1).number().value_or(-1) : -1;
    const std::int64_t third = count > 2 ? argument(2).number().value_or(-1) : 0;
    if (std::min({first, second, third}) < 0 || std::max({first, second, third}) >= 1 << 23) {
      return std::nullopt;  // Below that, neither the sign nor the width matters.
    }
    return name == "mul24" || name == "mad24" ? std::optional{result(first * second + third, count)}
           : name == "min" ? std::optional{result(std::min(first, second), count)}
           : name == "max" ? std::optional{result(std::max(first, second), count)}
                           : std::nullopt;
  }

  /// A private variable is one symbol, which takes in all that is stored in it.
  void touch(const instrumenting::Access& access, Term& result) {
    Term address = term_of(access.pointer());
    if (access.offset != nullptr) {
      address = plus(address, term_of(access.offset), 1);
    }
    const bool is_store = llvm::isa<llvm::StoreInst>(access.instruction);
    Doubt doubt = Doubt::none;
    for (const auto& [end, own] : guesses_) {
      doubt = std::max(doubt, own);
    }
    steps_.push_back({&access, address,
                      is_store ? term_of(access.instruction->getOperand(0)) : result, phase_,
                      doubt});
    const bool is_private =
        address.object == nullptr || llvm::isa<llvm::AllocaInst>(address.object);
    Term& contents = contents_[is_private ? address.object : nullptr];
    if (access.writes && is_private) {
      contents.symbol = llvm::hash_combine(contents.symbol, result.symbol);
      inherit(contents, result);
    } else if (!access.writes && address.object == nullptr) {
      result = own_symbol(access.instruction);
    } else if (!access.writes) {
      result.symbol = llvm::hash_combine(result.symbol, is_private ? contents.symbol : phase_);
      inherit(result, is_private ? contents : Term{});
    }
  }

  /// Null at the end.
  BasicBlock* successor_of(BasicBlock& block) {
    Instruction& end = *block.getTerminator();
    if (end.getNumSuccessors() < 2) {
      return end.getNumSuccessors() == 1 ? end.getSuccessor(0) : nullptr;
    }
    const Term condition = term_of(end.getOperand(0));
    auto* fixed = llvm::dyn_cast_or_null<llvm::ConstantInt>(condition.constant);
    if (fixed != nullptr) {
      auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&end);
      return choice != nullptr ? choice->findCaseValue(fixed)->getCaseSuccessor()
                               : end.getSuccessor(fixed->isOne() ? 0 : 1);
    }
    const llvm::DomTreeNode* node = code_.post_dominators.getNode(&block)->getIDom();
    const BasicBlock* meeting = node != nullptr ? node->getBlock() : nullptr;
    const auto [next, doubt] = guess(end, condition, meeting);
    guesses_.emplace_back(meeting, doubt);
    return next;
  }

  /// It takes a number that it does not know for a large one, and goes round such a loop twice.
  std::pair<BasicBlock*, Doubt> guess(Instruction& end, const Term& condition,
                                      const BasicBlock* meeting) {
    unsigned side = end.getSuccessor(0) == meeting ? 1 : 0;
    Doubt doubt = condition.varies ? Doubt::of_presence : Doubt::none;
    if (const auto* test = llvm::dyn_cast<llvm::ICmpInst>(end.getOperand(0));
        test != nullptr && test->isRelational()) {
      const Term left = term_of(test->getOperand(0));
      const Term right = term_of(test->getOperand(1));
      const bool left_is_small = left.constant != nullptr;
      if (const Term& small = left_is_small ? left : right;
          small.constant != nullptr && !(left_is_small ? right : left).varies) {
        const bool tests_less = llvm::ICmpInst::isLT(test->getPredicate()) ||
                                llvm::ICmpInst::isLE(test->getPredicate());
        side = tests_less == left_is_small ? 0 : 1;
        doubt = small.is_global ? Doubt::none : Doubt::of_range;
      }
    }
    side = choices_.try_emplace(condition.symbol, side).first->second % end.getNumSuccessors();
    const llvm::Loop* loop = code_.loops.getLoopFor(end.getParent());
    if (loop == nullptr || end.getNumSuccessors() != 2 || !loop->isLoopExiting(end.getParent())) {
      return {end.getSuccessor(side), doubt};
    }
    const unsigned staying = loop->contains(end.getSuccessor(0)) ? 0 : 1;
    const bool leaves = ++rounds_[&end] % 3 == 0;
    return {end.getSuccessor(leaves ? 1 - staying : staying), std::max(doubt, Doubt::of_range)};
  }

  const Code& code_;
  const llvm::DataLayout& layout_;
  bundle::WorkSize id_;
  bundle::WorkSize size_;
  llvm::DenseMap<const llvm::Value*, Term> terms_;
  std::map<const llvm::Value*, Term> contents_;
  /// Each holds until the block at which its branches meet again.
  std::vector<std::pair<const BasicBlock*, Doubt>> guesses_;
  std::map<std::size_t, unsigned> choices_;
  std::map<const Instruction*, unsigned> rounds_;
  std::size_t phase_ = 0;
  std::size_t own_symbols_ = 0;
  std::vector<Step> steps_;
};

}  // namespace

std::optional<std::int64_t> Term::number() const {
  const auto* integer = llvm::dyn_cast_or_null<llvm::ConstantInt>(constant);
  return integer != nullptr ? integer->getValue().trySExtValue() : std::nullopt;
}

Code::Code(llvm::Function& function)
    : kernel{function},
      accesses{instrumenting::find_accesses(function).accesses},
      dominators{function},
      post_dominators{function},
      loops{dominators} {
  for (const instrumenting::Access& access : accesses) {
    accesses_of[access.instruction].push_back(&access);
  }
  for (auto& [call, name] : instrumenting::builtin_calls(function)) {
    builtins[call] = std::move(name);
  }
}

std::vector<Step> run_work_item(const Code& code, const bundle::WorkSize& id,
                                const bundle::WorkSize& size) {
  return WorkItem{code, id, size}.run();
}

}  // namespace clpc::compiler::simulation
