#include "recording/recipe.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "bundle/definitions.hpp"
#include "bundle/option_words.hpp"
#include "bundle/record.hpp"
#include "clpc/error.hpp"
#include "recording/format_1/expansion.hpp"

namespace clpc::bundle {
namespace {

using namespace format_1;
using source::define_directive;
using source::definition_marker;

std::vector<BuildOption> read_options(const std::string& text) {
  std::vector<BuildOption> options = parse_options(text);
  for (const BuildOption& option : options) {
    for (const char* start :
         {"@", "--include", "-idirafter", "-imacros", "-include", "-iquote", "-isystem"}) {
      if (base::starts_with(option.word(), start)) {
        throw Error{"the option '" + option.word() +
                    "' names files in a way that clpc does not follow"};
      }
    }
  }
  return options;
}

std::string definitions_in(const std::vector<BuildOption>& options) {
  std::string text;
  for (const BuildOption& option : options) {
    if (option.kind == "-D") {
      const Setting definition = parse_definition(option.value);
      text += define_directive(definition.name, definition.value);
    } else if (option.kind == "-U") {
      text += "#undef " + option.value + "\n";
    }
  }
  return text;
}

/// PyOpenCL ends each source with a constant of a random name, so that no driver's cache has it.
std::string_view without_random_ending(std::string_view source) {
  constexpr std::string_view start = "\n\n__constant int pyopencl_defeat_cache_";
  constexpr std::string_view end = " = 0;";
  const std::size_t at = source.size() - std::min(source.size(), start.size() + 32 + end.size());
  const std::string_view ending = source.substr(at);
  return base::starts_with(ending, start) && base::ends_with(ending, end) &&
                 ending.find_first_not_of("0123456789abcdef", start.size()) == start.size() + 32
             ? source.substr(0, at)
             : source;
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

}  // namespace

std::string Unit::key() const {
  RecordWriter record;
  record.number(1, is_spirv ? 1 : 0).text(2, base::digest(text)).text(3, options);
  for (const auto& [id, value] : constants) {
    record.number(4, id).text(5, value);
  }
  return base::digest(record.bytes());
}

std::string Recipe::key() const {
  std::string texts;
  RecordWriter record;
  for (const Unit& unit : units) {
    texts += base::digest(unit.text);
    record.text(1, unit.key());
  }
  if (link_options) {
    record.text(2, *link_options);
  }
  return base::digest(texts).substr(0, text_key_size) + base::digest(record.bytes());
}

std::vector<std::string> Recipe::unit_keys() const {
  std::vector<std::string> keys;
  for (std::size_t i = 0; link_options && i < units.size(); ++i) {
    keys.push_back(units[i].key());
  }
  return keys;
}

std::string Recipe::binary_options() const {
  std::vector<std::string> kept;
  for (const BuildOption& word :
       parse_options(units.at(0).options + " " + link_options.value_or(""))) {
    if (base::starts_with(word.value, "-cl-")) {
      kept.push_back(word.value);
    }
  }
  return base::join(kept, " ");
}

Unit source_unit(std::string_view source, const std::string& options,
                 const std::map<std::string, std::string>& headers) {
  source = source.substr(0, source.find_last_not_of('\0') + 1);
  if (source.size() > max_source_size) {
    throw Error{"its source is larger than the limit of 64 MiB"};
  }
  if (source.find('\0') != std::string_view::npos) {
    throw Error{"its source has a NUL inside, which some drivers take for its end"};
  }
  const std::vector<BuildOption> read = read_options(options);
  std::vector<std::string> folders;
  for (const BuildOption& option : read) {
    if (option.kind == "-I") {
      folders.push_back(option.value);
    }
  }
  FileSet files{folders};
  files.search_as_drivers(headers);
  const Inclusion main =
      files.supply("/<source>", "<source>", std::string{without_random_ending(source)});
  Unit unit;
  unit.text = reads_files(*main.file) ? with_includes(files, main, read) : main.file->text;
  if (base::contains(unit.text, between_units)) {
    throw Error{"its source has the line that a recording puts between units"};
  }
  unit.options = without_paths(read, unit.text);
  return unit;
}

std::string tidied_options(const std::string& options) {
  return without_paths(read_options(options), "");
}

}  // namespace clpc::bundle
