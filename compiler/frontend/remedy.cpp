#include "compiler/frontend/remedy.hpp"

#include <algorithm>
#include <span>
#include <sstream>

#include "base/text.hpp"
#include "compiler/frontend/macro_limits.hpp"

namespace clpc::compiler {
namespace {

/// Each costs a program with a mere typo one or two more readings.
constexpr std::size_t max_tested_macros = 6;

bool is_extension(const std::string& name) {
  return name.starts_with("cl") || name.starts_with("__opencl_c_");
}

class RemedyFinder {
 public:
  RemedyFinder(const Input& input, const Environment& environment)
      : input_{input}, environment_{environment} {}

  std::optional<Remedy> find() const {
    const Parse failed = read({});
    if (failed.valid) {
      return std::nullopt;
    }
    std::vector<std::string> tested;
    for (const MacroUse& use : failed.preprocessing.macro_uses) {
      if (!use.value && use.is_branched_on && owner_of(use.name, 300) != MacroOwner::image) {
        tested.push_back(use.name);
      }
    }
    std::ranges::stable_partition(tested, is_extension);
    // The macros that the program tests may exclude each other, so they are tried one by one.
    std::vector<std::string> others = known_extensions();
    std::erase_if(others, [&](const std::string& name) {
      return std::ranges::count(tested, name) != 0 ||
             (environment_.extensions.contains(name) && !environment_.unannounced.contains(name));
    });
    tested.resize(std::min(tested.size(), max_tested_macros));
    for (const std::string& name : tested) {
      if (Remedy alone{{name}}; read(alone).valid) {
        return alone;
      }
    }
    std::vector<Remedy> trials{{others}};
    for (const std::string& name : tested) {
      trials.emplace_back(others).names.push_back(name);
    }
    if (input_.options.language.version < 300 && !input_.options.language.cpp) {
      trials.push_back({others, true});
    }
    for (Remedy& trial : trials) {
      if (read(trial).valid) {
        // Some features need others, which can go only after them.
        for (std::size_t before = 0; before != trial.names.size();) {
          before = trial.names.size();
          drop_needless(trial, std::vector{trial.names});
        }
        return trial;
      }
    }
    return std::nullopt;
  }

 private:
  Parse read(const Remedy& remedy) const {
    if (has_reached_macro_limit()) {
      return {};
    }
    Input input = input_;
    Environment environment = environment_;
    remedy.apply_to(input, environment);
    std::ostringstream ignored;
    return parse(input, environment, Depth::errors_only, ignored);
  }

  /// By halves, since few of the suspects are needed.
  void drop_needless(Remedy& remedy, std::span<const std::string> suspects) const {
    Remedy less = remedy;
    std::erase_if(less.names,
                  [&](const std::string& name) { return std::ranges::count(suspects, name) != 0; });
    if (read(less).valid) {
      remedy = std::move(less);
    } else if (suspects.size() > 1) {
      // Later names first: those are the features, which often follow from an extension.
      drop_needless(remedy, suspects.subspan(suspects.size() / 2));
      drop_needless(remedy, suspects.first(suspects.size() / 2));
    }
  }

  const Input& input_;
  const Environment& environment_;
};

}  // namespace

void Remedy::apply_to(Input& input, Environment& environment) const {
  if (needs_version_3) {
    input.options.language = Language::named("CL3.0");
  }
  for (const std::string& name : names) {
    if (is_extension(name)) {
      input.options.extension_changes.push_back("+" + name);
    } else {
      environment.macros[name] = "1";
    }
  }
}

std::string Remedy::as_options() const {
  std::vector<std::string> words(needs_version_3 ? 1 : 0, "-cl-std=CL3.0");
  std::vector<std::string> changes;
  for (const std::string& name : names) {
    is_extension(name) ? changes.push_back("+" + name) : words.push_back("-D" + name);
  }
  if (!changes.empty()) {
    words.push_back("-cl-ext=" + base::join(changes, ","));
  }
  return base::join(words, " ");
}

std::optional<Remedy> find_remedy(const Input& input, const Environment& environment) {
  return RemedyFinder{input, environment}.find();
}

std::vector<std::string> known_extensions() {
  std::vector<std::string> names{
#define OPENCLEXTNAME(name) #name,
#include <clang/Basic/OpenCLExtensions.def>
  };
  std::erase_if(names, [](const std::string& name) { return base::contains(name, "_clang_"); });
  return names;
}

}  // namespace clpc::compiler
