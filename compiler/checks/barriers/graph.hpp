// A function's control flow.
#pragma once

#include <clang/Analysis/Analyses/Dominators.h>
#include <clang/Analysis/CFG.h>

#include <algorithm>
#include <map>
#include <set>

namespace clpc::compiler::checks::barriers {

struct Graph {
  explicit Graph(std::unique_ptr<clang::CFG> built)
      : cfg{std::move(built)}, dependences{cfg.get()} {
    std::map<const clang::CFGBlock*, bool> is_on_path{{&cfg->getEntry(), true}};
    std::vector<std::pair<clang::CFGBlock*, unsigned>> path{{&cfg->getEntry(), 0}};
    while (!path.empty()) {
      auto& [block, next] = path.back();
      if (next == block->succ_size()) {
        is_on_path[block] = false;
        order.push_back(block);
        path.pop_back();
      } else if (clang::CFGBlock* successor = block->succ_begin()[next++]) {
        const auto [entry, fresh] = is_on_path.emplace(successor, true);
        if (fresh) {
          path.emplace_back(successor, 0);
        } else if (entry->second) {
          loop_heads.insert(successor);
        }
      }
    }
    std::ranges::reverse(order);
  }

  std::unique_ptr<clang::CFG> cfg;
  /// For a block, the branches that decide whether it runs, and those that decide on them.
  clang::ControlDependencyCalculator dependences;
  /// The blocks that can run, each after its predecessors unless they loop back to it.
  std::vector<clang::CFGBlock*> order;
  std::set<const clang::CFGBlock*> loop_heads;
};

}  // namespace clpc::compiler::checks::barriers
