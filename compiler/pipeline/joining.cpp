#include "compiler/pipeline/joining.hpp"

#include "base/failure.hpp"
#include "compiler/source/unused_macros.hpp"

namespace clpc::compiler {
namespace {

/// From the most compact text to the one that relies on least.
struct Attempt {
  bool is_cautious;
  bool hides_unused_values;
};
constexpr Attempt attempts[] = {{false, true}, {true, true}, {true, false}};

JoinedFiles join_once(const AnalysedGroup& group, const Attempt& attempt) {
  JoinedFiles joined{{}, group.files[0].options};
  std::set<std::string> marked;
  const auto flatten_file = [&](std::size_t i) {
    Input input = group.files[i];
    input.options.macros = joined.options.macros;
    source::Hints hints = group.analyses[i].hints;
    hints.is_cautious = attempt.is_cautious;
    hints.marked = marked;
    return flatten(input, hints);
  };
  for (std::size_t i = 0; i < group.files.size(); ++i) {
    marked = joined.texts.emplace_back(flatten_file(i)).marked;
  }
  if (attempt.hides_unused_values) {
    joined.options = without_unused_values(joined.options, joined.texts);
  }
  const bool has_hidden = joined.options.macros != group.files[0].options.macros;
  for (std::size_t i = 0; i < group.files.size(); ++i) {
    if (has_hidden || joined.texts[i].marked != marked) {
      joined.texts[i] = flatten_file(i);
    }
  }
  return joined;
}

}  // namespace

JoinedFiles join_files(const AnalysedGroup& group, std::ostream& log) {
  JoinedFiles joined;
  std::string difference;
  for (const Attempt& attempt : attempts) {
    joined = join_once(group, attempt);
    difference.clear();
    for (std::size_t i = 0; i < group.files.size() && difference.empty(); ++i) {
      difference =
          find_difference(group.files[i], joined.texts[i].text, group.analyses[i].readings);
    }
    if (difference.empty()) {
      return joined;
    }
  }
  // C++ for OpenCL has no source image, so nothing compiles the text of a single file.
  if (joined.options.language.cpp && group.files.size() == 1) {
    return joined;
  }
  log << difference;
  throw base::ReportedFailure{};
}

}  // namespace clpc::compiler
