#include "compiler/link/link.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/failure.hpp"
#include "compiler/link/renaming.hpp"
#include "source/directives.hpp"
#include "source/image_text.hpp"

namespace clpc::compiler {
namespace {

/// A pragma with this word holds to the end of the text, unless the other one follows.
constexpr std::pair<const char*, const char*> lasting_pragmas[] = {
    {"FP_CONTRACT", "OPENCL FP_CONTRACT DEFAULT"},
    {"contract", "OPENCL FP_CONTRACT DEFAULT"},
    {"reassociate", "clang fp reassociate(off)"},
    {"reciprocal", "clang fp reciprocal(off)"},
    {"pack", "pack()"},
    {"optimize", "clang optimize on"},
};

/// A shared type's typedef stands in each file, and its attributes outlive its body.
constexpr const char* quiet_repeats =
    "#pragma clang diagnostic ignored \"-Wtypedef-redefinition\"\n"
    "#pragma clang diagnostic ignored \"-Wignored-attributes\"\n"
    "#pragma clang diagnostic ignored \"-Wmissing-declarations\"\n";

using Edits = std::map<Span, std::string>;

/// Replaces each repeated type's definition with its name. Lines and directives stay as they are.
void drop_repeated_types(const std::string& text, const Directives& directives,
                         const Symbols& symbols, const Resolution& resolution, Edits& edits,
                         std::ostream& log) {
  for (const std::string& key : resolution.repeated) {
    const Symbol& type = symbols.table.at(key);
    for (const Span& span : type.definitions) {
      if (span == Span{}) {
        log << fmt::format(
            "{}: error: linked files pass '{}' to each other, so its definition cannot be part of "
            "a macro\n",
            type.location, type.reference);
        throw base::ReportedFailure{};
      }
      std::string rest = text.substr(span.begin, span.end - span.begin);
      std::ranges::replace_if(rest, [](char letter) { return letter != '\n'; }, ' ');
      for (auto each = std::ranges::lower_bound(directives.list, span.begin, {}, &Directive::begin);
           each != directives.list.end() && each->end <= span.end; ++each) {
        const std::size_t size = each->end - each->begin;
        rest.replace(each->begin - span.begin, size, text, each->begin, size);
      }
      edits[span] = type.reference + rest;
    }
  }
}

/// A part of the text. An edit inside another one has nothing left to change.
std::string edited(const std::string& text, Span part, const Edits& edits) {
  std::string result;
  for (const auto& [span, replacement] : edits) {
    if (span.begin >= part.begin && span.end <= part.end) {
      result.append(text, part.begin, span.begin - part.begin);
      result += replacement;
      part.begin = span.end;
    }
  }
  return result.append(text, part.begin, part.end - part.begin);
}

/// The directives around a file that make its names its own, and put all back afterwards.
struct Enclosure {
  std::string before = "#pragma clang diagnostic push\n";
  std::string after = "\n#pragma clang diagnostic pop\n";
};

Enclosure enclose(const Directives& directives, std::size_t start, const Renaming& renaming) {
  std::set<std::string> macros;
  std::set<std::string> resets;
  for (const Directive& directive : directives.list) {
    if (directive.begin < start || directive.words.empty()) {
      continue;
    }
    if (directive.name == "define" || directive.name == "undef") {
      macros.insert(directive.words[0].text);
    }
    for (const auto& [word, reset] : lasting_pragmas) {
      if (directive.name == "pragma" &&
          std::ranges::count(directive.words, word, &Word::text) != 0) {
        resets.insert(reset);
      }
    }
  }
  Enclosure enclosure;
  for (const auto& [name, replacement] : renaming.macros) {
    macros.insert(name);
  }
  for (const std::string& name : macros) {
    enclosure.before += fmt::format("#pragma push_macro(\"{}\")\n", name);
    enclosure.after += fmt::format("#pragma pop_macro(\"{}\")\n", name);
  }
  for (const auto& [name, replacement] : renaming.macros) {
    enclosure.before += fmt::format("#undef {0}\n#define {0} {1}\n", name, replacement);
  }
  for (const std::string& reset : resets) {
    enclosure.after += "#pragma " + reset + "\n";
  }
  return enclosure;
}

}  // namespace

Linked link(const Input& first, const std::vector<LinkedFile>& files, std::ostream& log) {
  // The text has the forced includes inside it, and paths that are mapped already.
  Input input{first.options.mapped(first.path), first.options};
  input.options.forced_includes.clear();
  input.options.prefix_maps.clear();

  std::vector<std::string> texts;
  std::vector<Symbols> symbols;
  for (const LinkedFile& file : files) {
    input.text = texts.emplace_back(file.text + file.checks);
    symbols.push_back(read_symbols(input, file.environments));
  }
  const std::vector<Resolution> resolutions = resolve(symbols, log);
  const Renamer renamer{texts, symbols};

  const std::size_t start =
      texts[0].find(source::end_of_definitions) + source::end_of_definitions.size();
  input.text = texts[0].substr(0, start);
  std::string source = input.text;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const Directives directives = source::scan_directives(texts[i]);
    Renaming renaming = renamer.rename(i, directives, resolutions[i]);
    drop_repeated_types(texts[i], directives, symbols[i], resolutions[i], renaming.edits, log);
    const Enclosure enclosure = enclose(directives, start, renaming);
    const std::size_t checks = files[i].text.size();
    const std::string body = enclosure.before + (i != 0 ? quiet_repeats : "") +
                             edited(texts[i], {start, checks}, renaming.edits);
    input.text += body + enclosure.after;
    source += body + edited(texts[i], {checks, texts[i].size()}, renaming.edits) + enclosure.after;
  }

  if (!parse(input, files[0].environments[0], Depth::errors_only, log).valid) {
    throw base::kernel_failure("the files compile one by one, but cannot be linked");
  }
  return {std::move(input), std::move(source)};
}

}  // namespace clpc::compiler
