// Runs one work-item of the first group, with no arguments and no memory. What follows from its ids
// is computed, and all else is a symbol.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>

#include "bundle/contents.hpp"
#include "compiler/instrumenting/accesses.hpp"

namespace clpc::compiler::simulation {

/// A value. Equal symbols stand for equal values, also in different work-items.
struct Term {
  /// Null unless it is known. For a pointer it is the offset.
  llvm::Constant* constant = nullptr;
  std::size_t symbol = 0;
  /// What a pointer is within: an argument or a variable.
  const llvm::Value* object = nullptr;
  /// It depends on an id, and on the global one.
  bool varies = false;
  bool is_global = false;

  std::optional<std::int64_t> number() const;
};

/// How far a guess at a branch may have led the work-item astray.
enum class Doubt : std::uint8_t {
  none,
  /// Some launch gets here, but its arguments may keep an index in range.
  of_range,
  /// Other work-items may not get here.
  of_presence,
};

struct Step {
  const instrumenting::Access* access;
  Term address;
  /// Of a store.
  Term value;
  /// The same for the steps between the same two barriers.
  std::size_t phase;
  Doubt doubt;
};

/// What all work-items of a kernel share.
struct Code {
  explicit Code(llvm::Function& function);

  llvm::Function& kernel;
  std::vector<instrumenting::Access> accesses;
  llvm::DenseMap<const llvm::Instruction*, std::vector<const instrumenting::Access*>> accesses_of;
  llvm::DenseMap<const llvm::Instruction*, std::string> builtins;
  llvm::DominatorTree dominators;
  llvm::PostDominatorTree post_dominators;
  llvm::LoopInfo loops;
};

/// Its accesses, up to a limit of instructions.
std::vector<Step> run_work_item(const Code& code, const bundle::WorkSize& id,
                                const bundle::WorkSize& size);

}  // namespace clpc::compiler::simulation
