#include "compiler/pipeline/unused_definitions.hpp"

#include <llvm/ADT/StringRef.h>

#include "compiler/checks/checker.hpp"
#include "compiler/source/unused_macros.hpp"

namespace clpc::compiler {
namespace {

using Names = std::set<std::string>;

/// Without a function-like macro's parameters.
std::string name_of_macro(const Macro& macro) {
  return macro.name.substr(0, macro.name.find('('));
}

/// Each set of definitions that the files are read with, beyond their own.
std::vector<Definitions> further_definitions(const Plan& plan) {
  std::vector<Definitions> all = plan.variants;
  for (const auto& [vendor, own] : plan.vendor_definitions) {
    for (Definitions definitions : plan.variants) {
      definitions.insert(definitions.end(), own.begin(), own.end());
      all.push_back(std::move(definitions));
    }
  }
  return all;
}

void drop_used(Names& unused, const SourceOptions& options, const std::vector<FlatSource>& texts) {
  for (const Macro& macro : without_unused_values(options, texts).macros) {
    if (macro.value != source::unused_value) {
      unused.erase(name_of_macro(macro));
    }
  }
}

/// One letter more, less or other, or the same letters in nearly the same order.
bool is_nearly(const std::string& name, const std::string& word) {
  const unsigned distance = llvm::StringRef{name}.edit_distance(word, true, 2);
  return name.size() >= 4 &&
         (distance == 1 || (distance == 2 && std::ranges::is_permutation(name, word)));
}

/// A name in the texts that no option defines. Empty if none is near.
std::string nearest_name(const std::string& name, const std::vector<FlatSource>& texts,
                         const Names& given) {
  for (const FlatSource& text : texts) {
    for (auto start = text.body.begin(); start != text.body.end();) {
      const auto end = std::find_if_not(start, text.body.end(), source::is_name_letter);
      if (std::string word{start, end}; is_nearly(name, word) && !given.contains(word)) {
        return word;
      }
      start = std::find_if(end, text.body.end(), source::is_name_letter);
    }
  }
  return {};
}

}  // namespace

checks::Report find_unused_definitions(const Sources& sources, const Plan& plan) {
  const Input& first = sources.inputs[0];
  const std::vector<Definitions> readings = further_definitions(plan);
  Names given;
  for (const Definitions& definitions : readings) {
    for (const Macro& macro : first.with(definitions).options.macros) {
      given.insert(name_of_macro(macro));
    }
  }
  Names unused = given;
  for (std::size_t i = 0; i < readings.size() && !unused.empty(); ++i) {
    drop_used(unused, first.with(readings[i]).options, sources.texts);
  }
  // A definition can name a file to include.
  for (std::size_t i = 0; i < readings.size() && !unused.empty() && !readings.back().empty(); ++i) {
    std::vector<FlatSource> texts;
    for (const Input& input : sources.inputs) {
      texts.push_back(flatten(input.with(readings[i]), {}));
    }
    drop_used(unused, first.with(readings[i]).options, texts);
  }
  checks::Report report;
  for (const std::string& name : unused) {
    const std::string nearest = nearest_name(name, sources.texts, given);
    if (!nearest.empty() || !plan.one_of_several) {
      report.findings.push_back({"unused-definition",
                                 {first.path, 0, 0, ""},
                                 "'" + name +
                                     "' is defined by an option, but the source never uses it" +
                                     (nearest.empty() ? "" : "; did you mean '" + nearest + "'?")});
    }
  }
  checks::settle_severities(
      report, first.options,
      first.options.shows_warnings() ? checks::Severity::warning : checks::Severity::ignored);
  return report;
}

}  // namespace clpc::compiler
