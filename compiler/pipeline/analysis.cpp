#include "compiler/pipeline/analysis.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "compiler/frontend/branches.hpp"
#include "compiler/frontend/remedy.hpp"
#include "interface/compare.hpp"

namespace clpc::compiler {
namespace {

void suggest_remedy(const Input& input, const Environment& environment, std::ostream& log) {
  const std::optional<Remedy> remedy = find_remedy(input, environment);
  if (!remedy) {
    return;
  }
  log << fmt::format("clpc: note: '{}' compiles with {}\n", input.path, remedy->as_options());
  if (!remedy->needs_version_3 && !input.options.language.cpp) {
    log << fmt::format(
        "clpc: note: or leave the compiling to drivers that define {}, with -t source\n",
        base::join(remedy->names, " and "));
  }
}

/// One parse for each target. Targets that cannot differ share one.
std::vector<Parse> parse_for_targets(const Input& input, const Plan& plan, ParseObserver& observer,
                                     std::ostream& log) {
  std::vector<Parse> parses;
  for (const PlannedTarget& planned : plan.targets) {
    std::size_t earlier = 0;
    for (; earlier < parses.size(); ++earlier) {
      const Environment& other = plan.targets[earlier].environment;
      if (other == planned.environment || (other.address_bits == planned.environment.address_bits &&
                                           parses[earlier].preprocessing.macro_uses.empty())) {
        break;
      }
    }
    parses.push_back(earlier < parses.size() ? Parse{parses[earlier]}
                     : parses.empty()
                         ? parse(input, planned.environment, Depth::everything, log, &observer)
                         : parse(input, planned.environment, Depth::errors_only, log));
    if (!parses.back().valid) {
      suggest_remedy(input, planned.environment, log);
      if (parses.size() == 1) {
        throw base::ReportedFailure{};
      }
      throw base::kernel_failure(
          fmt::format("'{}' does not compile for {}", input.path, planned.target->name()));
    }
  }
  return parses;
}

void require_agreement(const std::vector<Parse>& parses, const Plan& plan, std::ostream& log) {
  for (std::size_t later = 1; later < parses.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      require_same_signatures(parses[earlier].interface, plan.targets[earlier].target->name(),
                              parses[later].interface, plan.targets[later].target->name(), log);
    }
  }
}

std::string path_text(const std::vector<MacroUse>& path) {
  std::vector<std::string> tests;
  std::ranges::transform(path, std::back_inserter(tests), condition_text);
  return tests.empty() ? "1" : base::join(tests, " && ");
}

/// An expression for the branches that lack the kernel. Where one macro settles it, that macro
/// alone, which then also covers the branches that were not explored.
std::string absence_condition(const std::string& kernel, const std::vector<Branch>& branches) {
  const auto has_kernel = [&](const Branch& branch) {
    return branch.parse.interface.find(kernel) != nullptr;
  };
  const auto settles = [&](const MacroUse& use) {
    return std::ranges::all_of(branches, [&](const Branch& branch) {
      const auto same = std::ranges::find(branch.path, use.name, &MacroUse::name);
      return !has_kernel(branch) ||
             (same != branch.path.end() && condition_text(*same) != condition_text(use));
    });
  };
  std::vector<std::string> cases;
  for (const Branch& branch : branches) {
    if (!has_kernel(branch)) {
      const auto single = std::ranges::find_if(branch.path, settles);
      std::string text =
          "(" + (single != branch.path.end() ? condition_text(*single) : path_text(branch.path)) +
          ")";
      if (std::ranges::count(cases, text) == 0) {
        cases.push_back(std::move(text));
      }
    }
  }
  return base::join(cases, " || ");
}

KernelDependence find_dependence(const Signature& kernel, const std::vector<Branch>& branches,
                                 const SourceOptions& options, std::ostream& log) {
  KernelDependence dependence{absence_condition(kernel.name, branches), ""};
  for (const Branch& branch : branches) {
    const Signature* same_kernel = branch.parse.interface.find(kernel.name);
    if (const auto difference =
            same_kernel != nullptr ? compare(kernel, *same_kernel) : std::nullopt) {
      dependence.varying = difference->subject;
      if (options.shows_warnings()) {
        const bool fatal = options.warnings_are_errors();
        log << fmt::format(
            "{}: {}: {} is {} in the launcher, but {} on a device where {}; the program will not "
            "load there\n",
            kernel.location, fatal ? "error" : "warning", difference->subject, difference->first,
            difference->second, path_text(branch.path));
        if (fatal) {
          throw base::ReportedFailure{};
        }
      }
      break;
    }
  }
  return dependence;
}

void add_hints(source::Hints& all, const source::Hints& one) {
  all.recursion = std::max(all.recursion, one.recursion);
  for (const auto& [name, values] : one.predefined) {
    all.predefined[name].insert(values.begin(), values.end());
  }
}

}  // namespace

bool read_alike(const Analysis& analysis, const Plan& plan, std::size_t first, std::size_t second) {
  Environment moved = plan.targets[first].environment;
  moved.clang_options = plan.targets[second].environment.clang_options;
  return moved == plan.targets[second].environment &&
         analysis.macro_uses[first] == analysis.macro_uses[second];
}

void require_same_signatures(const Interface& first, const std::string& first_name,
                             const Interface& second, const std::string& second_name,
                             std::ostream& log) {
  for (const Signature& kernel : first.kernels) {
    const Signature* same_kernel = second.find(kernel.name);
    if (const auto difference =
            same_kernel != nullptr ? compare(kernel, *same_kernel) : std::nullopt) {
      log << fmt::format(
          "{}: error: {} is {} for {}, but {} for {}; one launcher cannot serve both\n",
          kernel.location, difference->subject, difference->first, first_name, difference->second,
          second_name);
      throw base::ReportedFailure{};
    }
  }
}

Analysis analyse(const Input& input, const Plan& plan, ParseObserver& observer, std::ostream& log) {
  const std::vector<Parse> parses = parse_for_targets(input, plan, observer, log);
  require_agreement(parses, plan, log);

  Analysis analysis;
  std::vector<Branch> branches;
  for (std::size_t i = 0; i < parses.size(); ++i) {
    analysis.macro_uses.push_back(parses[i].preprocessing.macro_uses);
    branches.push_back({analysis.macro_uses.back(), plan.targets[i].environment, parses[i]});
  }
  std::ranges::move(explore_branches(input, plan.targets[0].environment, parses[0]),
                    std::back_inserter(branches));
  for (const Branch& branch : branches) {
    add_hints(analysis.hints, branch.parse.preprocessing.hints);
  }
  std::erase_if(branches, [](const Branch& branch) { return !branch.parse.valid; });

  analysis.interface = parses[0].interface;
  for (const Branch& branch : branches) {
    absorb(analysis.interface, branch.parse.interface);
    if (std::ranges::count(analysis.readings, branch.environment, &Reading::environment) == 0) {
      analysis.readings.push_back({branch.environment, branch.parse.preprocessing.token_digest});
    }
  }
  for (const Signature& kernel : analysis.interface.kernels) {
    analysis.dependences[kernel.name] = find_dependence(kernel, branches, input.options, log);
  }
  return analysis;
}

}  // namespace clpc::compiler
