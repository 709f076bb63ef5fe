#include "compiler/instrumenting/barriers.hpp"

#include <llvm/Analysis/IteratedDominanceFrontier.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Module.h>

#include "compiler/backend/ir_steps.hpp"

namespace clpc::compiler::instrumenting {
namespace {

using llvm::BasicBlock;

/// How many branches decide whether it is reached.
std::size_t conditions_of(llvm::CallInst& barrier, llvm::PostDominatorTree& tree) {
  const llvm::SmallPtrSet<BasicBlock*, 1> own{barrier.getParent()};
  llvm::ReverseIDFCalculator frontier{tree};
  frontier.setDefiningBlocks(own);
  llvm::SmallVector<BasicBlock*> branches;
  frontier.calculate(branches);
  return branches.size();
}

/// The later in the result, the sooner it wins a vote. Of two barriers at which work-items wait,
/// the one under more conditions is the one that the others skipped. Empty if none is under any.
std::vector<llvm::CallInst*> in_order_of_blame(llvm::Function& function) {
  std::vector<llvm::CallInst*> barriers = find_barriers(function);
  llvm::PostDominatorTree tree{function};
  std::map<llvm::CallInst*, std::size_t> conditions;
  for (llvm::CallInst* barrier : barriers) {
    conditions[barrier] = conditions_of(*barrier, tree);
  }
  std::ranges::reverse(barriers);
  llvm::stable_sort(barriers,
                    [&](auto* left, auto* right) { return conditions[left] < conditions[right]; });
  return barriers.empty() || conditions[barriers.back()] == 0 ? std::vector<llvm::CallInst*>{}
                                                              : barriers;
}

/// A place at which a work-item waits. Its vote is its index plus 1, and a vote of 0 is to return.
struct Stop {
  BasicBlock* continuation;
  Value* site;
};

class Meeting {
 public:
  explicit Meeting(Kernel& kernel)
      : kernel_{kernel},
        builder_{kernel.prologue()},
        vote_{kernel.add_variable(builder_.getInt32(0))},
        place_{kernel.add_variable(builder_.getInt32(0))},
        arrival_{add_block("arrival")} {}

  /// In the place of the instruction that ends a block.
  void lead_here(llvm::Instruction* end, std::size_t vote) {
    builder_.SetInsertPoint(end);
    builder_.CreateStore(builder_.getInt32(static_cast<std::uint32_t>(vote)), vote_);
    builder_.CreateBr(arrival_);
    end->eraseFromParent();
  }

  void add_stop(llvm::Instruction* branch, Value* site) {
    stops_.push_back({branch->getSuccessor(0), site});
    lead_here(branch, stops_.size());
  }

  /// The start is a stop too, so that the meeting heads the one loop around everything.
  void finish() {
    llvm::Module& module = *kernel_.function().getParent();
    llvm::Type* number = builder_.getInt32Ty();
    llvm::Type* three = llvm::ArrayType::get(number, 3);
    auto* votes = new llvm::GlobalVariable{module,
                                           three,
                                           false,
                                           llvm::GlobalValue::InternalLinkage,
                                           llvm::UndefValue::get(three),
                                           "clpc_votes",
                                           nullptr,
                                           llvm::GlobalValue::NotThreadLocal,
                                           local_space};
    votes->setAlignment(llvm::Align{4});
    builder_.SetInsertPoint(kernel_.prologue());
    kernel_.call(builder_, "clpc_start_voting", votes);
    add_stop(kernel_.prologue(), stops_.back().site);

    builder_.SetInsertPoint(arrival_);
    Value* own = builder_.CreateLoad(number, vote_);
    Value* place = builder_.CreateLoad(number, place_);
    Value* winner = kernel_.call(builder_, "clpc_vote", {votes, place, own});
    builder_.CreateStore(
        builder_.CreateURem(builder_.CreateAdd(place, builder_.getInt32(1)), builder_.getInt32(3)),
        place_);
    BasicBlock* end = add_block("end");
    BasicBlock* choice = add_block("choice");
    builder_.CreateCondBr(builder_.CreateIsNull(winner), end, choice);
    llvm::IRBuilder<>{end}.CreateRetVoid();

    builder_.SetInsertPoint(choice);
    BasicBlock* elsewhere = add_block("elsewhere");
    Value* passed =
        builder_.CreateSelect(builder_.CreateICmpEQ(own, winner), own, builder_.getInt32(0));
    llvm::SwitchInst* going_on = builder_.CreateSwitch(passed, elsewhere);
    builder_.SetInsertPoint(elsewhere);
    Value* site = stops_[0].site;
    for (std::uint32_t i = 0; i < stops_.size(); ++i) {
      going_on->addCase(builder_.getInt32(i + 1), stops_[i].continuation);
      site = builder_.CreateSelect(builder_.CreateICmpEQ(winner, builder_.getInt32(i + 1)),
                                   stops_[i].site, site);
    }
    kernel_.report(builder_, site);
    builder_.CreateBr(arrival_);
  }

 private:
  BasicBlock* add_block(const char* name) const {
    return BasicBlock::Create(kernel_.function().getContext(), name, &kernel_.function());
  }

  Kernel& kernel_;
  llvm::IRBuilder<> builder_;
  llvm::AllocaInst* vote_;
  llvm::AllocaInst* place_;
  BasicBlock* arrival_;
  std::vector<Stop> stops_;
};

}  // namespace

std::vector<llvm::CallInst*> find_barriers(llvm::Function& function) {
  std::vector<llvm::CallInst*> barriers;
  for (const auto& [call, name] : builtin_calls(function)) {
    if (name == "barrier" || name == "work_group_barrier") {
      barriers.push_back(call);
    }
  }
  return barriers;
}

void guard_barriers(Kernel& kernel) {
  llvm::Function& function = kernel.function();
  std::vector<std::pair<llvm::BasicBlock*, Value*>> waits;
  for (llvm::CallInst* barrier : in_order_of_blame(function)) {
    // A block of its own, so that the two sides hand over all of their values through variables.
    BasicBlock* own = barrier->getParent()->splitBasicBlock(barrier);
    own->splitBasicBlock(barrier->getNextNode());
    waits.emplace_back(own, kernel.site({Fault::divergent_barrier, {}}, *barrier));
    barrier->eraseFromParent();
  }
  if (waits.empty()) {
    return;
  }
  run_passes(*function.getParent(), "function(reg2mem)");
  Meeting meeting{kernel};
  for (BasicBlock& block : function) {
    if (llvm::isa_and_nonnull<llvm::ReturnInst>(block.getTerminator())) {
      meeting.lead_here(block.getTerminator(), 0);
    }
  }
  for (const auto& [block, site] : waits) {
    meeting.add_stop(block->getTerminator(), site);
  }
  meeting.finish();
  // Going on in the middle of a loop gives that loop a second entry.
  run_passes(*function.getParent(), "function(lower-switch,fix-irreducible)");
}

}  // namespace clpc::compiler::instrumenting
