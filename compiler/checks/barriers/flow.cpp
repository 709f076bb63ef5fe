// Finds the barriers that depend on a condition on which work-items disagree.
#include <clang/AST/Expr.h>

#include "compiler/checks/barriers/evaluator.hpp"
#include "compiler/checks/barriers/flow.hpp"
#include "compiler/checks/barriers/graph.hpp"

namespace clpc::compiler::checks {
namespace barriers {
namespace {

using clang::CFGBlock;
using clang::FunctionDecl;

/// A call that work-items must make together.
struct Barrier {
  Site call;
  std::string name;
  auto operator<=>(const Barrier&) const = default;
};

struct Divergence {
  /// The barrier, or the call that leads to it.
  Site place;
  Barrier barrier;
  Site condition;
  Site origin;
};

/// What a call of a function does, if all work-items make it.
struct Outcome {
  Value returned;
  Variables variables;
  std::set<Cell> written;
  /// One of each name is enough to report a call.
  std::map<std::string, Barrier> barriers;
};

class Analysis {
 public:
  explicit Analysis(const Program& program) : program_{program} {}

  void run_kernel(const FunctionDecl& kernel, const Profile& profile) {
    const GroupSize required = required_size(kernel);
    for (const bundle::WorkSize& size : profile.local_sizes_of(
             kernel.getNameAsString(), {required[0], required[1], required[2]})) {
      size_ = {size[0], size[1], size[2]};
      outcome_of(kernel, {});
    }
  }

  /// Gives nothing for a function that has no body, or that is being run already.
  const Outcome* outcome_of(const clang::ValueDecl& callee, const Variables& variables);

  const Program& program() const { return program_; }
  const GroupSize& size() const { return size_; }

  std::map<Site, Divergence> divergences;

 private:
  const Program& program_;
  GroupSize size_{};
  std::map<const clang::Decl*, std::unique_ptr<Graph>> graphs_;
  std::map<std::tuple<const clang::Decl*, GroupSize, Variables>, Outcome> outcomes_;
  std::set<const clang::Decl*> running_;
};

/// One function, run with one set of arguments until no fact changes. Spreads only ever grow, so
/// what is found on the way still holds at the end.
class Run {
 public:
  Run(Analysis& analysis, const FunctionDecl& function, Graph& graph)
      : analysis_{analysis},
        function_{function},
        graph_{graph},
        evaluator_{function, analysis.size(), [this](const Call& call) { return enter(call); }} {}

  Outcome from(const Variables& start) {
    for (bool changed = true; changed;) {
      changed = false;
      entries_[&graph_.cfg->getEntry()] = start;
      for (CFGBlock* block : graph_.order) {
        changed = run_block(*block) || changed;
      }
    }
    outcome_.returned = evaluator_.returned.value_or(Value{});
    outcome_.written = evaluator_.written;

    return std::move(outcome_);
  }

 private:
  bool run_block(CFGBlock& block) {
    // Only a loop needs what the last round knew. Keeping it for all would take much memory.
    evaluator_.variables = graph_.loop_heads.contains(&block)
                               ? entries_[&block]
                               : std::move(entries_.extract(&block).mapped());
    if (&block == &graph_.cfg->getExit()) {
      outcome_.variables = evaluator_.variables;
    }
    evaluator_.control = {};
    for (const CFGBlock* branch : graph_.dependences.getControlDependencies(&block)) {
      if (const Fact& condition = conditions_[branch];
          condition.spread > evaluator_.control.spread) {
        evaluator_.control = condition;
        deciding_ = branch->getLastCondition();
      }
    }
    for (const clang::CFGElement& element : block) {
      if (const auto statement = element.getAs<clang::CFGStmt>()) {
        evaluator_.run(*statement->getStmt());
      }
    }
    bool changed = false;
    if (const Fact condition = summary(evaluator_.value_of(block.getLastCondition()));
        condition.spread > conditions_[&block].spread && branches(block)) {
      conditions_[&block] = {condition.spread, condition.origin};
      changed = true;
    }
    for (const CFGBlock* successor : block.succs()) {
      changed = (successor != nullptr && flow_into(*successor)) || changed;
    }
    return changed;
  }

  /// True if a loop must be run again.
  bool flow_into(const CFGBlock& block) {
    const auto [entry, fresh] = entries_.try_emplace(&block, evaluator_.variables);
    const bool loops = !fresh && graph_.loop_heads.contains(&block);
    const Variables before = loops ? entry->second : Variables{};
    if (!fresh) {
      merge(entry->second, evaluator_.variables);
    }
    return loops && entry->second != before;
  }

  static bool branches(const CFGBlock& block) {
    return llvm::count_if(block.succs(), [](const CFGBlock* each) { return each != nullptr; }) > 1;
  }

  void reach(const Barrier& barrier, const Call& call) {
    outcome_.barriers.emplace(barrier.name, barrier);
    if (evaluator_.control.spread >= *breaking_spread(barrier.name)) {
      const Site place{&function_, &call.place};
      analysis_.divergences.emplace(
          place, Divergence{place, barrier, {&function_, deciding_}, evaluator_.control.origin});
    }
  }

  /// The callee gets its parameters, and the caller's variables that they point to.
  Variables variables_for(const FunctionDecl& callee, const Call& call,
                          std::vector<const clang::Decl*>& lent) const {
    Variables variables{{&callee, call.object}};
    for (unsigned i = 0; i < callee.getNumParams() && i < call.arguments.size(); ++i) {
      variables[callee.getParamDecl(i)] = call.arguments[i];
    }
    for (bool grew = true; grew;) {
      grew = false;
      for (const auto& [variable, value] : variables) {
        for (const Cell& cell : summary(value).targets) {
          const auto own = evaluator_.variables.find(cell.variable);
          if (variables
                  .emplace(cell.variable, own != evaluator_.variables.end() ? own->second : Value{})
                  .second) {
            lent.push_back(cell.variable);
            grew = true;
          }
        }
      }
    }
    return variables;
  }

  std::optional<Value> enter(const Call& call) {
    const Definition* definition = analysis_.program().definition_of(call.callee);
    if (definition == nullptr) {
      const std::string name = call.callee.getNameAsString();
      if (breaking_spread(name) && is_builtin(call.callee)) {
        reach({{&function_, &call.place}, name}, call);
      }
      return std::nullopt;
    }
    const auto* callee = llvm::dyn_cast<FunctionDecl>(definition->declaration);
    std::vector<const clang::Decl*> lent;
    const Outcome* outcome = callee != nullptr
                                 ? analysis_.outcome_of(*callee, variables_for(*callee, call, lent))
                                 : nullptr;
    if (outcome == nullptr) {
      return std::nullopt;
    }
    for (const auto& [name, barrier] : outcome->barriers) {
      reach(barrier, call);
    }
    for (const clang::Decl* variable : lent) {
      const auto after = outcome->variables.find(variable);
      evaluator_.variables[variable] = after != outcome->variables.end() ? after->second : Value{};
    }
    // The callee was run as if all work-items had called it.
    for (const Cell& cell : outcome->written) {
      if (std::ranges::count(lent, cell.variable) != 0) {
        evaluator_.written.insert(cell);
        Value& own = evaluator_.variables[cell.variable];
        own = depending_on(own, evaluator_.control, cell.path);
      }
    }
    return outcome->returned;
  }

  Analysis& analysis_;
  const FunctionDecl& function_;
  Graph& graph_;
  Evaluator evaluator_;
  std::map<const CFGBlock*, Variables> entries_;
  std::map<const CFGBlock*, Fact> conditions_;
  const clang::Stmt* deciding_ = nullptr;
  Outcome outcome_;
};

const Outcome* Analysis::outcome_of(const clang::ValueDecl& callee, const Variables& variables) {
  auto key = std::tuple{static_cast<const clang::Decl*>(&callee), size_, variables};
  if (const auto known = outcomes_.find(key); known != outcomes_.end()) {
    return &known->second;
  }
  std::unique_ptr<Graph>& graph = graphs_[&callee];
  if (graph == nullptr) {
    clang::CFG::BuildOptions options;
    options.setAllAlwaysAdd();
    auto cfg = clang::CFG::buildCFG(&callee, callee.getBody(), &callee.getASTContext(), options);
    graph = cfg != nullptr ? std::make_unique<Graph>(std::move(cfg)) : nullptr;
  }
  if (graph == nullptr || !running_.insert(&callee).second) {
    return nullptr;
  }
  Outcome outcome = Run{*this, llvm::cast<FunctionDecl>(callee), *graph}.from(variables);
  running_.erase(&callee);
  return &outcomes_.emplace(std::move(key), std::move(outcome)).first->second;
}

bool reaches_barrier(const Program& program, const FunctionDecl& kernel) {
  bool found = false;
  for (const Definition* each : program.reached_from({&kernel})) {
    walk(each->code, [&](const clang::Stmt& code) {
      const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&code);
      found = found || (name != nullptr && name->getDecl()->getIdentifier() != nullptr &&
                        breaking_spread(name->getDecl()->getName()));
      return !found;
    });
  }
  return found;
}

Location locate(const Site& site) {
  return checks::locate(*site.function, site.code->getBeginLoc());
}

std::string callee_at(const Site& site) {
  return name_of(*llvm::cast<clang::CallExpr>(site.code)->getDirectCallee());
}

Finding describe(const Divergence& divergence) {
  const bool direct = divergence.place == divergence.barrier.call;
  Finding finding{"divergent-barrier", locate(divergence.place),
                  "only some work-items may reach this call of " + callee_at(divergence.place) +
                      (direct ? "" : ", which leads to '" + divergence.barrier.name + "'")};
  finding.notes = {
      {locate(divergence.condition), "work-items may disagree on this condition"},
      {locate(divergence.origin), "it depends on " + callee_at(divergence.origin) + " here"}};
  if (!direct) {
    finding.notes.push_back({locate(divergence.barrier.call), "they must all get here, or none"});
  }
  return finding;
}

}  // namespace
}  // namespace barriers

void check_barriers(const Program& program, const Profile& profile, Findings& findings) {
  barriers::Analysis analysis{program};
  for (const clang::FunctionDecl* kernel : program.kernels()) {
    if (barriers::reaches_barrier(program, *kernel)) {
      analysis.run_kernel(*kernel, profile);
    }
  }
  for (const auto& [place, divergence] : analysis.divergences) {
    findings.push_back(barriers::describe(divergence));
  }
}

}  // namespace clpc::compiler::checks
