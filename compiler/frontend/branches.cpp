#include "compiler/frontend/branches.hpp"

#include <algorithm>
#include <deque>
#include <sstream>

#include "base/text.hpp"
#include "devices/fit.hpp"

namespace clpc::compiler {
namespace {

namespace condition = devices::condition;

constexpr std::size_t max_branches = 64;
/// Proving that N macros do not matter takes 2^N runs of the front end.
constexpr std::size_t max_harmless_macros = 4;

std::vector<std::optional<std::string>> other_answers(const MacroUse& use) {
  std::vector<std::optional<std::string>> answers;
  if (use.name == version_macro) {
    answers.assign(std::begin(opencl_versions), std::end(opencl_versions));
    std::erase(answers, use.value);
  } else if (use.is_branched_on) {
    answers.push_back(use.value ? std::nullopt : std::optional<std::string>{"1"});
  }
  return answers;
}

Environment answering(Environment environment, const std::string& macro,
                      const std::optional<std::string>& answer) {
  environment.macros[macro] = answer;
  if (answer && (macro.starts_with("cl_") || macro.starts_with("__opencl_c_"))) {
    environment.extensions.insert(macro);  // For its types.
  }
  return environment;
}

bool is_integer(const std::string& text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
}

/// With other answers it must be the same program, and ask nothing that nobody has tried.
bool changes_nothing(const Fingerprint& other, const Fingerprint& original) {
  return other.is_same_program(original) &&
         std::ranges::all_of(other.macro_uses, [&](const MacroUse& use) {
           const auto known = std::ranges::find(original.macro_uses, use.name, &MacroUse::name);
           // A driver's macro can have any value, and only 1 was tried.
           const bool is_flag = use.name.starts_with("cl_") || use.name.starts_with("__opencl_c_");
           return known != original.macro_uses.end() &&
                  (known->expanded || !use.expanded || is_flag);
         });
}

/// The macros that give the same program in any combination of answers.
std::set<std::string> harmless_macros(const Input& input, const Environment& environment,
                                      const std::vector<MacroUse>& uses) {
  std::set<std::string> harmless;
  std::vector<Environment> combinations{environment};
  std::optional<Fingerprint> original;
  for (const MacroUse& use : uses) {
    if (use.expanded || !use.is_branched_on || harmless.size() == max_harmless_macros) {
      continue;
    }
    if (!original) {
      original = fingerprint(input, environment);
    }
    std::vector<Environment> flipped;
    for (const Environment& combination : combinations) {
      flipped.push_back(answering(combination, use.name, other_answers(use).front()));
    }
    if (std::ranges::all_of(flipped, [&](const Environment& other) {
          return changes_nothing(fingerprint(input, other), *original);
        })) {
      harmless.insert(use.name);
      combinations.insert(combinations.end(), flipped.begin(), flipped.end());
    }
  }
  return harmless;
}

std::string equivalent_versions(const Input& input, const Environment& environment) {
  const Fingerprint original = fingerprint(input, environment);
  std::vector<std::string> versions;
  for (const char* version : opencl_versions) {
    const Environment other = answering(environment, version_macro, version);
    if (other == environment || changes_nothing(fingerprint(input, other), original)) {
      versions.emplace_back(version);
    }
  }
  return base::join(versions, " ");
}

}  // namespace

std::vector<Branch> explore_branches(const Input& input, const Environment& environment,
                                     const Parse& first) {
  struct Task {
    Environment environment;
    /// The answers to this many macros are fixed.
    std::size_t settled;
  };
  std::deque<Task> tasks;
  const auto fork = [&](const Environment& from, const std::vector<MacroUse>& path,
                        std::size_t settled) {
    for (std::size_t i = settled; i < path.size(); ++i) {
      for (const std::optional<std::string>& answer : other_answers(path[i])) {
        tasks.push_back({answering(from, path[i].name, answer), i + 1});
      }
    }
  };
  fork(environment, first.preprocessing.macro_uses, 0);

  std::vector<Branch> branches;
  for (; !tasks.empty() && branches.size() < max_branches; tasks.pop_front()) {
    std::ostringstream ignored;
    Parse result = parse(input, tasks.front().environment, Depth::declarations, ignored);
    fork(tasks.front().environment, result.preprocessing.macro_uses, tasks.front().settled);
    branches.push_back(
        {result.preprocessing.macro_uses, tasks.front().environment, std::move(result)});
  }
  return branches;
}

std::string condition_text(const MacroUse& use) {
  if (use.value && (use.name == version_macro || !use.is_branched_on)) {
    return use.name + " == " + *use.value;
  }
  return (use.value ? "defined(" : "!defined(") + use.name + ")";
}

std::vector<bundle::Setting> macro_conditions(const Input& input, const Environment& environment,
                                              const std::vector<MacroUse>& uses) {
  const bool tests_version = std::ranges::count(uses, version_macro, &MacroUse::name) != 0;
  // The version and another macro can each be harmless alone, but not together.
  const std::set<std::string> harmless =
      tests_version ? std::set<std::string>{} : harmless_macros(input, environment, uses);

  std::vector<bundle::Setting> conditions;
  std::vector<std::string> tests;
  for (const MacroUse& use : uses) {
    const MacroOwner owner = owner_of(use.name, input.options.language.version);
    if (owner == MacroOwner::image || harmless.contains(use.name)) {
      continue;
    }
    if (use.name == version_macro) {
      conditions.push_back({condition::opencl_version, equivalent_versions(input, environment)});
    } else if (owner == MacroOwner::device) {
      conditions.push_back({use.value ? condition::defined : condition::undefined, use.name});
    } else {
      tests.push_back(use.expanded && use.value && is_integer(*use.value)
                          ? use.name + " == " + *use.value
                          : condition_text(use));
    }
  }
  if (!tests.empty()) {
    conditions.push_back({condition::compiler_test, input.options.language.driver_option() + " " +
                                                        base::join(tests, " && ")});
  }
  return conditions;
}

}  // namespace clpc::compiler
