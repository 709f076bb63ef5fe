#include "source/flatten.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "source/image_text.hpp"
#include "source/joining.hpp"

namespace clpc::source {
namespace {

/// Finds nothing, and shows what was not foreseen: an operand other than these two is an error.
std::string file_tests() {
  std::string text = "#define __clpc_file_was_found() 1\n#define __clpc_file_was_absent() 0\n";
  for (const char* name : {"__has_include(x)", "__has_include_next(x)", "__has_embed(x)"}) {
    text += define_directive(name, "__clpc_file_was_##x()");
  }
  return text;
}

/// The same for all files of a linked program.
void write_definitions(Joining& joining) {
  joining.output.write(joining.roots.preamble);
  for (const std::string& name : joining.plan.marked) {
    joining.output.write("#define " + definition_marker(name) + " " +
                         std::to_string(MacroTable::undefined) + "\n");
  }
  write_file(joining, joining.roots.definitions, 1);
  joining.output.write(end_of_definitions);
}

void write_built_ins(Joining& joining) {
  const Plan& plan = joining.plan;
  std::string built_ins = plan.tests_files ? file_tests() : "";
  for (const auto& [name, value] : joining.roots.fixed_macros) {
    built_ins += plan.built_ins.count(name) != 0 ? define_directive(name, value) : "";
  }
  joining.output.write(built_ins.empty() ? "" : redefining_built_ins(built_ins));
  if (plan.has_pragma_operators) {
    joining.output.write(
        "#pragma clang diagnostic ignored \"-Wpragma-once-outside-header\"\n"
        "#pragma clang diagnostic ignored \"-Wpragma-system-header-outside-header\"\n");
  }
}

/// The words that start or end with two underscores, if the text can paste them together.
std::set<std::string_view> pieces_of_built_ins(std::string_view text) {
  std::set<std::string_view> pieces;
  std::size_t end = base::contains(text, "##") ? 0 : text.size();
  for (std::size_t begin = 0; (begin = end = text.find("__", end)) != std::string_view::npos;) {
    while (begin > 0 && is_name_letter(text[begin - 1])) {
      --begin;
    }
    while (end < text.size() && is_name_letter(text[end])) {
      ++end;
    }
    pieces.insert(text.substr(begin, end - begin));
  }
  return pieces;
}

/// Adds what one pass has shown to the plan for the next. False if there was nothing new.
bool learn(const Joining& joining, Plan& plan) {
  const Plan before = plan;
  const std::set<std::string_view> pieces = pieces_of_built_ins(joining.output.placeless_text);
  const auto mentions = [&](const std::string& word) {
    return joining.hints.is_cautious || base::contains(joining.output.placeless_text, word) ||
           std::any_of(pieces.begin(), pieces.end(), [&](std::string_view piece) {
             return base::starts_with(word, piece) || base::ends_with(word, piece);
           });
  };
  plan.marked.insert(joining.expander.marked.begin(), joining.expander.marked.end());
  plan.tests_files |= mentions("__has_include") || mentions("__has_embed");
  plan.has_pragma_operators |= joining.plan.has_pragma_operators ||
                               (mentions("_Pragma") && (mentions("once") || mentions("_macro") ||
                                                        mentions("system_header")));
  for (const auto& [name, value] : joining.roots.fixed_macros) {
    if (mentions(name)) {
      plan.built_ins.insert(name);
    }
  }
  plan.counts_levels |= mentions("__INCLUDE_LEVEL__");
  return plan.fields() != before.fields();
}

}  // namespace

FlatSource flatten(FileSet& files, const Roots& roots, const Hints& hints) {
  for (Plan plan{hints.marked};;) {
    Joining joining{files, roots, hints, plan};
    Output& output = joining.output;
    write_definitions(joining);
    const std::size_t body = output.placeless_text.size();
    write_built_ins(joining);
    for (const Inclusion& root : roots.files) {
      write_file(joining, root, &root == &roots.files.back() ? 0 : 1);
    }
    if (!learn(joining, plan)) {
      return {std::move(output.text), base::digest(output.placeless_text),
              std::move(joining.changed_macros), plan.marked, output.placeless_text.substr(body)};
    }
  }
}

}  // namespace clpc::source
