#include "recording/format_1/unit.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "bundle/definitions.hpp"
#include "bundle/option_words.hpp"
#include "clpc/error.hpp"
#include "recording/format_1/expansion.hpp"

namespace clpc::format_1 {
namespace {

using bundle::BuildOption;
using source::define_directive;
using source::definition_marker;

std::string definitions_in(const std::vector<BuildOption>& options) {
  std::string text;
  for (const BuildOption& option : options) {
    if (option.kind == "-D") {
      const bundle::Setting definition = bundle::parse_definition(option.value);
      text += define_directive(definition.name, definition.value);
    } else if (option.kind == "-U") {
      text += "#undef " + option.value + "\n";
    }
  }
  return text;
}

/// Whether a macro's value can reach the compiler, now that no `#include` is left. That is so if it
/// stands anywhere but in a test of whether it is defined, or in another macro that cannot.
bool is_used(const std::string& macro, std::string_view text, std::set<std::string>& seen) {
  if (!seen.insert(macro).second) {
    return false;
  }
  for (std::size_t at = 0; (at = text.find(macro, at)) != std::string_view::npos; ++at) {
    if ((at > 0 && is_name_letter(text[at - 1])) || is_name_letter(text[at + macro.size()])) {
      continue;
    }
    const std::size_t start = text.rfind('\n', at) + 1;
    const Directives line = scan_directives(text.substr(start, text.find('\n', at) + 1 - start));
    if (line.list.empty() || line.list[0].words.empty()) {
      return true;
    }
    const Directive& directive = line.list[0];
    if (directive.name == "define" ? is_used(directive.words[0].text, text, seen)
                                   : !base::has_word("ifdef ifndef undef", directive.name)) {
      return true;
    }
  }
  return false;
}

/// An application that has moved gives other paths, in `-I` and in the macros that name its files.
std::string without_paths(const std::vector<BuildOption>& options, const std::string& flat_text) {
  std::vector<std::string> kept;
  for (const BuildOption& option : options) {
    const std::string name = option.value.substr(0, option.value.find('='));
    std::set<std::string> seen;
    if (option.kind == "-D" && base::contains(flat_text, definition_marker(name) + " == ") &&
        option.value.find_first_of("/\\") != std::string::npos && base::is_identifier(name) &&
        !is_used(name, definitions_in(options) + flat_text, seen)) {
      kept.push_back("-D" + name + "=clpc_path");
    } else if (option.kind != "-I") {
      kept.push_back(option.written);
    }
  }
  return base::join(kept, " ");
}

bool reads_files(const SourceFile& file) {
  const std::vector<Directive>& list = file.directives.list;
  return std::any_of(list.begin(), list.end(), [](const Directive& directive) {
    return directive.is_include() || base::has_word("embed import", directive.name) ||
           std::any_of(directive.words.begin(), directive.words.end(), [](const Word& word) {
             return base::starts_with(word.text, "__has_include");
           });
  });
}

std::string with_includes(FileSet& files, const Inclusion& main,
                          const std::vector<BuildOption>& options) {
  Roots roots;
  roots.definitions = files.supply(command_line_file, "<command line>", definitions_in(options));
  roots.files = {main};
  roots.leaves_definitions_out = true;
  roots.shown = [](const std::string& path) { return path.substr(path.find_last_of("/\\") + 1); };
  const Inclusions inclusions = possible_inclusions(files, roots);
  std::string text = flatten(files, roots, inclusions).text;
  if (base::contains(text, "__FILE__")) {
    roots.shown = [](const std::string& path) { return path; };
    text = flatten(files, roots, inclusions).text;
  }
  // One that is left takes its file from a macro, and would be answered on another machine.
  for (std::size_t at = 0; (at = text.find("__has_include", at)) != std::string::npos; ++at) {
    if (text[text.find_first_not_of(" _next", at + 13)] == '(') {
      throw Error{"it uses __has_include on a macro"};
    }
  }
  return text;
}

/// Those that were followed wrongly, or that a driver answers in its own way.
bool is_joined_wrongly(const Directive& directive) {
  const std::string word = directive.first_word();
  constexpr const char* compilers_macros[] = {"CL_VERSION_", "CLK_", "cl_khr_", "DBL_",      "FLT_",
                                              "FP_",         "M_",   "__IMAGE", "__opencl_c"};
  const bool tests_compilers_macro =
      directive.name == "ifndef" && !directive.follows_code &&
      std::any_of(std::begin(compilers_macros), std::end(compilers_macros),
                  [&](const char* start) { return base::starts_with(word, start); });
  return directive.name == "line" ||
         (!directive.name.empty() && !source::is_name(directive.name)) ||
         (tests_compilers_macro && directive.begin == 0);
}

bool is_joined_wrongly(const std::string& bytes) {
  const std::string text =
      base::trimmed(source::without_comments(normalised(bytes), source::Dialect::c)) + "\n";
  const std::vector<Directive> list = scan_directives(text).list;
  const std::vector<std::string> words =
      base::split("\"once\" (once) push_macro system_header __has_include __INCLUDE_LEVEL__");
  return std::any_of(words.begin(), words.end(),
                     [&](const std::string& word) { return base::contains(text, word); }) ||
         std::any_of(list.begin(), list.end(),
                     [](const Directive& directive) { return is_joined_wrongly(directive); });
}

bool is_joined_wrongly(const recording::Unit& unit) {
  bool is_wrong = is_joined_wrongly(unit.text);
  for (const auto& [path, file] : unit.files) {
    is_wrong = is_wrong || is_joined_wrongly(file.text);
  }
  for (const recording::Header& header : unit.headers) {
    is_wrong = is_wrong || is_joined_wrongly(header.text);
  }
  return is_wrong || !unit.ambiguous_name().empty();
}

}  // namespace

std::optional<recording::Unit> unit_for(const recording::Unit& unit) try {
  const std::vector<BuildOption> options = bundle::parse_options(unit.with_paths(unit.options));
  recording::Unit old{unit.is_spirv, unit.text, "", unit.constants};
  old.is_format_1 = true;
  if (!unit.is_spirv) {
    std::vector<std::string> folders;
    for (const BuildOption& option : options) {
      if (option.kind == "-I") {
        folders.push_back(option.value);
      }
    }
    std::map<std::string, std::string> headers;
    for (const recording::Header& header : unit.headers) {
      headers.emplace(header.name, header.text);
    }
    FileSet files{folders};
    files.search_as_drivers(headers);
    const Inclusion main = files.supply("/<source>", "<source>", unit.text.c_str());
    if (reads_files(*main.file) && is_joined_wrongly(unit)) {
      return std::nullopt;
    }
    old.text = reads_files(*main.file) ? with_includes(files, main, options) : main.file->text;
  }
  old.options = without_paths(options, unit.is_spirv ? "" : old.text);
  return old;
} catch (const std::runtime_error&) {
  return std::nullopt;  // Format 1 could not have recorded it either.
}

}  // namespace clpc::format_1
