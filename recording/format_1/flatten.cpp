#include "recording/format_1/flatten.hpp"

#include <algorithm>
#include <charconv>
#include <list>

#include "base/failure.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "source/image_text.hpp"

namespace clpc::format_1 {
namespace {

using source::define_directive;
using source::definition_marker;
using source::directive_string;
using source::end_of_definitions;

/// As in Clang.
constexpr std::size_t max_include_depth = 200;
constexpr std::size_t max_includes = 100'000;

/// A file's line numbers, as the user's own `#line` directives shift them.
struct Position {
  std::string name;
  std::size_t offset = 0;
  long line = 1;
  long shift = 0;

  void advance(const std::string& text, std::size_t to) {
    line += std::count(text.data() + offset, text.data() + to, '\n');
    offset = to;
  }
};

class Flattener {
 public:
  Flattener(FileSet& files, const Roots& roots, const Inclusions& observed)
      : roots_{roots}, observed_{observed}, files_{files} {
    for (const ComputedInclude& include : observed.computed_includes) {
      for (const auto& [macro, place] : include.macros) {
        definition_numbers_[macro].emplace(place, definition_numbers_[macro].size() + 1);
      }
    }
  }

  FlatSource flatten() {
    survey(roots_.definitions);
    for (const Inclusion& root : roots_.files) {
      survey(root);
    }
    write(roots_.preamble);
    if (roots_.leaves_definitions_out) {
      mark_definitions(*roots_.definitions.file);
    } else {
      include(roots_.definitions);
      write(end_of_definitions);
    }
    for (const Inclusion& root : roots_.files) {
      include(root);
    }
    result_.digest = base::digest(placeless_);
    result_.files = files_.names();
    result_.searched = files_.searched();
    return std::move(result_);
  }

 private:
  /// One file that an `#include` can stand for.
  struct Choice {
    /// Empty unless the name comes from macros.
    std::string condition;
    std::string name;
    std::optional<Inclusion> found;
  };

  std::vector<Choice> choices_for(const Directive& directive, const Inclusion& from, long line) {
    const bool next = directive.name == "include_next";
    if (const auto header = header_name(directive.words[0].text)) {
      return {{"", header->first, files_.find(header->first, header->second, from, next)}};
    }
    // The driver cannot compare file names, so it compares which definitions are in force.
    std::vector<Choice> choices;
    for (const ComputedInclude& include : observed_.computed_includes) {
      if (!(include.place == Place{from.file->identity, static_cast<unsigned>(line)})) {
        continue;
      }
      std::vector<std::string> tests;
      for (const auto& [macro, place] : include.macros) {
        tests.push_back(definition_marker(macro) +
                        " == " + std::to_string(definition_numbers_[macro][place]));
      }
      const std::string condition = base::join(tests, " && ");
      if (std::none_of(choices.begin(), choices.end(),
                       [&](const Choice& choice) { return choice.condition == condition; })) {
        choices.push_back(
            {condition, include.name, files_.find(include.name, include.angled, from, next)});
      }
    }
    const auto length = [](const Choice& choice) {
      return std::count(choice.condition.begin(), choice.condition.end(), '&');
    };
    // Not stable_sort, for which Clang warns inside libstdc++ 12.
    std::list<Choice> sorted{choices.begin(), choices.end()};
    sorted.sort(
        [&](const Choice& one, const Choice& other) { return length(one) > length(other); });
    return {sorted.begin(), sorted.end()};
  }

  /// Opens all that can be reached, to learn which include guards nothing else touches.
  void survey(const Inclusion& inclusion, std::size_t depth = 1) {
    if (!surveyed_.insert(inclusion.file).second) {
      return;
    }
    require_depth(inclusion, depth);
    Position position;
    for (const Directive& directive : inclusion.file->directives.list) {
      position.advance(inclusion.file->text, directive.begin);
      if (directive.is_include()) {
        for (const Choice& choice : choices_for(directive, inclusion, position.line)) {
          if (choice.found) {
            survey(*choice.found, depth + 1);
          }
        }
      } else if ((directive.name == "define" || directive.name == "undef") &&
                 !directive.words.empty()) {
        ++changes_[directive.words[0].text];
        result_.macros.insert(directive.words[0].text);
      }
    }
  }

  static void require_depth(const Inclusion& inclusion, std::size_t depth) {
    if (depth > max_include_depth) {
      throw base::kernel_failure("#include is nested too deeply at '" + inclusion.name +
                                 "': the limit is " + std::to_string(max_include_depth) + " files");
    }
  }

  bool is_guarded(const SourceFile& file) {
    return !file.guard.empty() && changes_[file.guard] == 1;
  }

  void include(const Inclusion& inclusion) {
    const SourceFile& file = *inclusion.file;
    if (++includes_ > max_includes) {
      throw base::kernel_failure("'" + roots_.files.back().name +
                                 "' includes files more often than the limit of " +
                                 std::to_string(max_includes) + " times");
    }
    const bool once = file.always_once || is_guarded(file);
    // Writing such a file again where it cannot count would grow the text exponentially.
    if (once && std::count(certain_.begin(), certain_.end(), &file) != 0) {
      return;
    }
    const auto nesting = observed_.nesting.find(file.identity);
    if (std::count(open_.begin(), open_.end(), &file) >=
        std::max<std::ptrdiff_t>(2, nesting != observed_.nesting.end() ? nesting->second : 0)) {
      write("#error \"clpc: this file includes itself more deeply than it did at build time\"\n");
      return;
    }
    if (once) {
      certain_.push_back(&file);
    }
    open_.push_back(&file);
    require_depth(inclusion, open_.size());
    const std::size_t known = certain_.size();
    if (file.mentions_once) {
      write("#ifndef " + once_macro(file) + "\n");
    }
    write_file(inclusion);
    if (file.mentions_once) {
      write("#endif\n");
      certain_.resize(file.always_once ? certain_.size() : known);
    }
    open_.pop_back();
  }

  std::string once_macro(const SourceFile& file) {
    return "__clpc_once_" +
           std::to_string(once_numbers_.emplace(&file, once_numbers_.size()).first->second);
  }

  void write_file(const Inclusion& inclusion) {
    const SourceFile& file = *inclusion.file;
    const std::string_view text = file.text;
    Position position{directive_string(roots_.shown(inclusion.name))};
    mark(position);
    std::vector<std::size_t> scopes;
    bool shifted = false;
    for (const Directive& directive : file.directives.list) {
      write(text.substr(position.offset, directive.begin - position.offset));
      position.advance(file.text, directive.begin);
      const bool replaced = write_directive(directive, inclusion, position);
      position.advance(file.text, directive.end);
      follow_line_directive(directive, position);

      const bool ends_branch = base::starts_with(directive.name, "el") || directive.name == "endif";
      if (base::starts_with(directive.name, "if")) {
        scopes.push_back(certain_.size());
      } else if (ends_branch && !scopes.empty()) {
        // What a guarded file includes is certain once the file is, so its guard is no scope.
        certain_.resize(scopes.size() == 1 && is_guarded(file) ? certain_.size() : scopes.back());
        scopes.resize(scopes.size() - (directive.name == "endif" ? 1 : 0));
      }
      // A #line in a skipped branch does not count, so each later branch needs its own.
      shifted = shifted || replaced;
      if (replaced || (shifted && ends_branch)) {
        mark(position);
      }
    }
    write(text.substr(position.offset));
  }

  /// True if the lines that follow have moved.
  bool write_directive(const Directive& directive, const Inclusion& from,
                       const Position& position) {
    const SourceFile& file = *from.file;
    const std::string first = directive.words.empty() ? "" : directive.words[0].text;
    if (directive.is_include()) {
      write_choices(choices_for(directive, from, position.line), position);
      return true;
    }
    if (directive.name == "embed" || directive.name == "import") {
      throw base::kernel_failure(from.name + ":" + std::to_string(position.line) + ": #" +
                                 directive.name + " is not OpenCL C, and drivers do not take it");
    }
    if (directive.name == "pragma" && first == "once") {
      write("#define " + once_macro(file) + "\n");
      return true;
    }
    const bool answered = write_answering_has_include(directive, from);
    return write_marker(directive, file, position) || answered;
  }

  /// True if the directive defines or undefines a macro that names a file.
  bool write_marker(const Directive& directive, const SourceFile& file, Position position) {
    if ((directive.name != "define" && directive.name != "undef") || directive.words.empty()) {
      return false;
    }
    const auto numbers = definition_numbers_.find(directive.words[0].text);
    if (numbers == definition_numbers_.end()) {
      return false;
    }
    position.advance(file.text, directive.words[0].begin);
    const auto number = numbers->second.find({file.identity, static_cast<unsigned>(position.line)});
    write(define_directive(definition_marker(numbers->first),
                           std::to_string(number != numbers->second.end() ? number->second : 0)));
    return true;
  }

  void mark_definitions(const SourceFile& file) {
    Position position;
    for (const Directive& directive : file.directives.list) {
      position.advance(file.text, directive.begin);
      write_marker(directive, file, position);
    }
  }

  void write_choices(const std::vector<Choice>& choices, const Position& position) {
    const bool computed = choices.empty() || !choices[0].condition.empty();
    const std::size_t known = certain_.size();
    write("#\n");  // Ends the line, which may have begun with a comment.
    for (const Choice& choice : choices) {
      if (computed) {
        write((&choice == choices.data() ? "#if " : "#elif ") + choice.condition + "\n");
      }
      if (choice.found) {
        include(*choice.found);
      } else {
        mark(position);
        write("#error " +
              directive_string("'" + roots_.shown(choice.name) + "' was not found at build time") +
              "\n");
      }
      certain_.resize(computed ? known : certain_.size());
    }
    if (computed) {
      write(choices.empty() ? "#if 1\n" : "#else\n");
      mark(position);
      write("#error \"clpc: these macros did not name this file at build time\"\n#endif\n");
    }
  }

  /// Writes the directive with each `__has_include("file")` as 1 or 0. True if there was one.
  bool write_answering_has_include(const Directive& directive, const Inclusion& from) {
    const std::string_view text = from.file->text;
    const std::vector<Word>& words = directive.words;
    std::size_t written = directive.begin;
    for (std::size_t i = 0; i + 3 < words.size(); ++i) {
      const auto header = header_name(words[i + 2].text);
      if (base::starts_with(words[i].text, "__has_include") && header) {
        write(text.substr(written, words[i].begin - written));
        write(
            files_.find(header->first, header->second, from, base::ends_with(words[i].text, "next"))
                ? " 1 "
                : " 0 ");
        written = words[i + 3].end;
      }
    }
    write(text.substr(written, directive.end - written));
    return written != directive.begin;
  }

  static void follow_line_directive(const Directive& directive, Position& position) {
    long line = 0;
    if (directive.name != "line" || directive.words.empty()) {
      return;
    }
    const std::string& number = directive.words[0].text;
    if (std::from_chars(number.data(), number.data() + number.size(), line).ec == std::errc{}) {
      position.shift = line - position.line;
      if (directive.words.size() > 1) {
        position.name = directive.words[1].text;
      }
    }
  }

  void mark(const Position& position) {
    result_.text +=
        "#line " + std::to_string(position.line + position.shift) + " " + position.name + "\n";
  }

  void write(std::string_view text) {
    if (result_.text.size() + text.size() > max_source_size) {
      throw base::kernel_failure("'" + roots_.files.back().name +
                                 "' with its includes is larger than the limit of 64 MiB");
    }
    result_.text += text;
    placeless_ += text;
  }

  const Roots& roots_;
  const Inclusions& observed_;
  FileSet& files_;
  FlatSource result_;
  std::string placeless_;

  std::set<const SourceFile*> surveyed_;
  /// How many directives define or undefine each macro.
  std::map<std::string, unsigned> changes_;
  std::map<std::string, std::map<Place, std::size_t>> definition_numbers_;
  std::map<const SourceFile*, std::size_t> once_numbers_;
  std::vector<const SourceFile*> open_;
  std::size_t includes_ = 0;
  /// Files that count only once, and have been included on every way to this point.
  std::vector<const SourceFile*> certain_;
};

}  // namespace

FlatSource flatten(FileSet& files, const Roots& roots, const Inclusions& observed) {
  return Flattener{files, roots, observed}.flatten();
}

}  // namespace clpc::format_1
