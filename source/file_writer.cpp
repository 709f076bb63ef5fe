#include "source/file_writer.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/text.hpp"
#include "source/conditions.hpp"
#include "source/image_text.hpp"
#include "source/pragmas.hpp"

namespace clpc::source {
namespace {

constexpr const char* file_test = "__has_include";

Words slice(const Words& words, std::size_t begin, std::size_t end) {
  end = std::min(end, words.size());
  return {words.data() + std::min(begin, end), words.data() + end};
}

bool is_line_directive(const Directive& directive) {
  const std::string& name = directive.name;
  return name == "line" || (!name.empty() && name[0] >= '0' && name[0] <= '9');
}

class FileWriter {
 public:
  FileWriter(Joining& joining, const Inclusion& inclusion, std::size_t level)
      : joining_{joining},
        output_{joining.output},
        macros_{joining.macros},
        inclusion_{inclusion},
        file_{*inclusion.file},
        level_{level},
        numbering_{joining.open_files.size(),
                   {directive_string(joining.roots.shown(inclusion.name))}} {}

  void write() {
    const std::vector<Directive>& directives = file_.directives.list;
    if (std::any_of(directives.begin(), directives.end(), is_line_directive)) {
      write_numbering(*numbering_.names.begin(), 0);
    }
    // This cannot wait for the next pass: without it, this one could grow exponentially.
    joining_.plan.has_pragma_operators |= base::contains(file_.text, "\"once\"");
    const bool may_hide_warnings = level_ != 0 && base::contains(file_.text, "system_header");
    output_.write(may_hide_warnings ? "#pragma clang diagnostic push\n" : "");
    write_level();
    mark();
    for (const Directive& directive : directives) {
      write_code_up_to(directive.begin);
      is_moved_ = false;
      write_directive(directive);
      advance_to(directive.end);
      has_moved_ |= is_moved_;
      // A #line in a skipped branch does not count, so each later branch needs its own.
      const bool ends_branch = directive.opens_other_branch() || directive.name == "endif";
      const bool ends_file = !file_.guard.empty() && &directive == &directives.back();
      if (!is_left_out() && !ends_file && (is_moved_ || (has_moved_ && ends_branch))) {
        mark();
      }
    }
    write_code_up_to(file_.text.size());
    output_.write(may_hide_warnings ? "#pragma clang diagnostic pop\n" : "");
  }

 private:
  /// An `#if` whose `#endif` has not come yet.
  struct Condition {
    bool is_guard = false;
    /// An earlier branch is sure to be taken.
    bool is_settled = false;
    bool is_reachable = true;
    /// How many of its `#elif`s were written as `#else` and `#if`.
    int further_ends = 0;
  };

  bool is_left_out() const { return !conditions_.empty() && !conditions_.back().is_reachable; }

  void advance_to(std::size_t offset) {
    line_ += std::count(file_.text.data() + offset_, file_.text.data() + offset, '\n');
    offset_ = offset;
  }

  void mark() { output_.mark(numbering_, line_); }

  /// For lines that the file does not have.
  void insert(const std::string& lines) {
    output_.write(lines);
    is_moved_ |= !lines.empty();
  }

  void insert_error(const std::string& message) {
    mark();
    output_.write_error(message);
    is_moved_ = true;
  }

  void copy(const Directive& directive) {
    output_.write(std::string_view{file_.text}.substr(offset_, directive.end - offset_));
  }

  void write_level() {
    if (joining_.plan.counts_levels && &file_ != joining_.roots.definitions.file) {
      insert(redefining_built_ins(define_directive("__INCLUDE_LEVEL__", std::to_string(level_))));
    }
  }

  void write_code_up_to(std::size_t end) {
    const std::string_view code = std::string_view{file_.text}.substr(offset_, end - offset_);
    advance_to(end);
    if (is_left_out()) {
      return;
    }
    output_.write(code);
    is_moved_ = false;
    // Only a directive can notice what these pragmas do, so they are followed just before the next.
    if (joining_.plan.has_pragma_operators) {
      follow_pragma_operators(scan_words(code, joining_.files.dialect()));
    }
    if (is_moved_) {
      has_moved_ = true;
      mark();
    }
  }

  void write_directive(const Directive& directive) {
    if (is_left_out() && (directive.opens_condition() || skipped_depth_ != 0)) {
      skipped_depth_ += directive.opens_condition() ? 1 : directive.name == "endif" ? -1 : 0;
    } else if (directive.opens_condition() || directive.opens_other_branch()) {
      write_branch(directive);
    } else if (directive.name == "endif") {
      write_end_of_condition(directive);
    } else if (!is_left_out()) {
      write_plain_directive(directive);
    }
  }

  void write_plain_directive(const Directive& directive) {
    const Words& words = directive.words;
    if (directive.is_include()) {
      write_include(directive);
    } else if (is_line_directive(directive)) {
      write_line_directive(directive);
    } else if (directive.name == "embed" || directive.name == "import") {
      insert_error("#" + directive.name + " is not OpenCL C, and drivers do not take it");
    } else if (directive.name == "pragma") {
      // These three are about files, which the joined text does not have.
      const bool is_dropped = directive.first_word() == "once" || is_system_header_pragma(words) ||
                              (words.size() > 1 && words[1].text == "dependency");
      if (is_dropped) {
        insert("\n");
      } else {
        copy(directive);
      }
      follow_pragma(words);
    } else {
      copy(directive);
      follow_definition(directive);
    }
  }

  void follow_definition(const Directive& directive) {
    const std::string name = directive.first_word();
    if (name.empty() || (directive.name != "define" && directive.name != "undef")) {
      return;
    }
    MacroTable::Number number = MacroTable::undefined;
    if (directive.name == "define") {
      number = macros_.define(directive.words);
    } else {
      macros_.undefine(name);
    }
    joining_.changed_macros.insert(name);
    if (joining_.plan.marked.count(name) != 0) {
      insert(define_directive(definition_marker(name), std::to_string(number)));
    }
  }

  void follow_pragma(const Words& words) {
    const std::string kind = words.empty() ? "" : words[0].text;
    if (kind == "once" && level_ != 0) {
      auto& all = joining_.once_macros;
      const Words& macro =
          all.emplace(&file_, Words{{"__clpc_once_" + std::to_string(all.size())}}).first->second;
      macros_.define(macro);
      insert("#define " + macro[0].text + "\n");
    } else if (is_system_header_pragma(words) && level_ != 0) {
      insert("#pragma clang diagnostic ignored \"-Weverything\"\n");
    } else if ((kind == "push_macro" || kind == "pop_macro") && words.size() > 2) {
      // The name may come from a macro too.
      write_choices(joining_.expander.expand(slice(words, 2, closing_parenthesis(words, 1))),
                    [&](const Words& operand) { follow_push_or_pop(kind, spelling(operand)); });
    }
  }

  void follow_push_or_pop(const std::string& kind, const std::string& literal) {
    const std::string name = header_name(literal).value_or(std::pair{"", false}).first;
    kind == "push_macro" ? macros_.push(name) : macros_.pop(name);
    if (joining_.plan.marked.count(name) != 0) {
      insert("#pragma " + kind + "(\"" + definition_marker(name) + "\")\n");
    }
  }

  void follow_pragma_operators(const Words& code) {
    for (std::size_t i = 0; i < code.size(); ++i) {
      if (!is_name(code[i].text) || !joining_.expander.can_lead_to("_Pragma", code[i].text)) {
        continue;
      }
      const bool is_called = i + 1 < code.size() && code[i + 1].text == "(";
      const std::size_t first = std::exchange(i, is_called ? closing_parenthesis(code, i + 1) : i);
      std::vector<Expansion> choices =
          joining_.expander.expand_around("_Pragma", slice(code, first, i + 1));
      bool matters = false;
      for (Expansion& choice : choices) {
        choice.words = pragmas_for_preprocessor(choice.words);
        matters |= !choice.words.empty();
      }
      write_choices(matters ? choices : std::vector<Expansion>(1), [&](const Words& literals) {
        for (const Word& literal : literals) {
          follow_pragma(pragma_in(literal.text));
        }
      });
    }
  }

  std::vector<Expansion> expand_here(const std::string& function, const Words& words) {
    auto& values = joining_.expander.known_values;
    values.clear();
    if (numbering_.names.size() == 1) {
      values["__FILE__"] = *numbering_.names.begin();
    }
    if (numbering_.shifts.size() == 1) {
      values["__LINE__"] = std::to_string(line_ + *numbering_.shifts.begin());
    }
    return joining_.expander.expand_around(function, words);
  }

  /// Lets the driver choose among what macros can make of a directive.
  void write_choices(const std::vector<Expansion>& choices,
                     const std::function<void(const Words&)>& write_one) {
    if (choices.size() == 1 && choices[0].condition.empty()) {
      write_one(choices[0].words);
      return;
    }
    macros_.open_condition();
    insert("#if 0\n");
    for (const Expansion& choice : choices) {
      insert("#elif " + choice.condition + "\n");
      write_one(choice.words);
      macros_.end_branch(true);
    }
    insert("#else\n");
    insert_error("clpc: these macros did not name this file at build time");
    insert("#endif\n");
    macros_.close_condition(false);
  }

  void write_include(const Directive& directive) {
    insert("\n");
    const bool is_literal = header_name(directive.first_word()).has_value();
    write_choices(expand_here("", is_literal ? slice(directive.words, 0, 1) : directive.words),
                  [&](const Words& words) { include(spelling(words), directive.name); });
    write_level();
  }

  void include(const std::string& operand, const std::string& directive) {
    const auto header = header_name(operand);
    if (!header) {
      insert_error("clpc: these macros did not name a file at build time");
    } else if (const auto found = joining_.files.find(
                   {header->first, header->second, directive == "include_next"}, inclusion_)) {
      write_file(joining_, *found, level_ + 1);
    } else {
      insert_error("'" + joining_.roots.shown(header->first) + "' was not found at build time");
    }
  }

  void write_numbering(const std::string& name, long shift) {
    output_.write_place(name.empty() ? "" : define_directive(numbering_.name_macro(), name));
    if (level_ == 0 && !name.empty() && joining_.plan.built_ins.count("__BASE_FILE__") != 0) {
      output_.write_place(redefining_built_ins(define_directive("__BASE_FILE__", name)));
    }
    insert(define_directive(numbering_.shift_macro(), std::to_string(shift)));
  }

  /// Where Clang has a token start.
  std::size_t with_splices_before(std::size_t begin) const {
    while (begin >= 2 && file_.text[begin - 1] == '\n') {
      const std::string_view line =
          std::string_view{file_.text}.substr(0, file_.text.find_last_not_of(" \t", begin - 2) + 1);
      const std::size_t size = base::ends_with(line, "\\") ? 1
                               : base::ends_with(line,
                                                 "?"
                                                 "?/")
                                   ? 3
                                   : 0;
      if (size == 0) {
        break;
      }
      begin = line.size() - size;
    }
    return begin;
  }

  void write_line_directive(const Directive& directive) {
    Words words = directive.words;
    if (directive.name != "line") {
      words.insert(words.begin(), {directive.name, directive.name_begin});
    }
    // Clang numbers from the line after the number's, even if the directive goes on there.
    const std::size_t number_begin = words.empty() ? directive.name_begin : words[0].begin;
    advance_to(with_splices_before(number_begin));
    const long first_numbered = line_ + 1;
    advance_to(number_begin);
    const std::vector<Expansion> choices = expand_here("", words);
    advance_to(directive.end);
    Numbering next = numbering_;
    const bool is_certain = conditions_.size() <= (file_.guard.empty() ? 0 : 1);
    if (is_certain) {
      next.shifts.clear();
    }
    write_choices(choices, [&](const Words& operands) {
      const std::string number = operands.empty() ? "" : operands[0].text;
      int line = 0;
      if (std::from_chars(number.data(), number.data() + number.size(), line).ec != std::errc{}) {
        insert_error("clpc: these macros did not give a line number at build time");
        return;
      }
      const auto file = header_name(operands.size() > 1 ? operands[1].text : "");
      const std::string name = file ? '"' + joining_.roots.shown(file->first) + '"' : "";
      write_numbering(name, line - first_numbered);
      next.shifts.insert(line - first_numbered);
      if (file && is_certain && choices.size() == 1) {
        next.names = {name};
      } else if (file) {
        next.names.insert(name);
      }
    });
    // If the guard skips the file, it has no later line to number.
    if (!next.shifts.empty()) {
      numbering_ = next;
    }
  }

  void write_branch(const Directive& directive) {
    if (directive.opens_condition()) {
      macros_.open_condition();
      conditions_.push_back({!file_.guard.empty() && conditions_.empty()});
    } else {
      macros_.end_branch(conditions_.back().is_reachable);
    }
    Condition& condition = conditions_.back();
    const std::optional<bool> outcome =
        condition.is_settled ? false
                             : certain_outcome(directive, macros_, joining_.files.dialect());
    condition.is_reachable = outcome != false;
    condition.is_settled |= outcome == true;

    const bool has_expression = directive.name == "if" || directive.name == "elif";
    const auto leads_to = [&](const char* word) {
      return has_expression &&
             std::any_of(directive.words.begin(), directive.words.end(), [&](const Word& each) {
               return joining_.expander.can_lead_to(word, each.text);
             });
    };
    if ((joining_.plan.tests_files && leads_to(file_test)) ||
        (directive.name == "elif" && has_moved_ && leads_to("__LINE__"))) {
      write_computed_branch(directive);
    } else {
      copy(directive);
    }
    if (!condition.is_reachable) {
      insert_error(left_out);
    }
  }

  /// The expression is evaluated by directives of its own, which leave the result in a macro.
  void write_computed_branch(const Directive& directive) {
    if (directive.name == "elif") {
      insert("#else\n");
      ++conditions_.back().further_ends;
    }
    insert("#undef __clpc_is_true\n");
    write_choices(expand_here(file_test, directive.words), [&](const Words& expression) {
      mark();
      insert("#if " + with_files_looked_for(expression) + "\n#define __clpc_is_true\n#endif\n");
    });
    insert("#ifdef __clpc_is_true\n");
  }

  std::string with_files_looked_for(const Words& expression) {
    Words result;
    for (std::size_t i = 0; i < expression.size(); ++i) {
      const std::string& name = result.emplace_back(expression[i]).text;
      const std::size_t end = closing_parenthesis(expression, i + 1);
      const auto header = header_name(spelling(slice(expression, i + 2, end)));
      if (base::starts_with(name, file_test) && header) {
        const Wanted wanted{header->first, header->second, name != file_test};
        result.push_back({joining_.files.find(wanted, inclusion_) ? "(found)" : "(absent)"});
        i = end;
      }
    }
    return spelling(result);
  }

  void write_end_of_condition(const Directive& directive) {
    const Condition condition = conditions_.back();
    conditions_.pop_back();
    macros_.end_branch(condition.is_reachable);
    if (condition.is_guard) {
      macros_.assume_defined(file_.guard);
    }
    macros_.end_branch(!condition.is_settled);
    macros_.close_condition(condition.is_guard && !joining_.hints.is_cautious);
    copy(directive);
    for (int i = 0; i < condition.further_ends; ++i) {
      insert("#endif\n");
    }
  }

  Joining& joining_;
  Output& output_;
  MacroTable& macros_;
  const Inclusion& inclusion_;
  const SourceFile& file_;
  std::size_t level_;

  Numbering numbering_;
  std::size_t offset_ = 0;
  long line_ = 1;
  /// Lines were added or left out: for the current directive, and anywhere in the file so far.
  bool is_moved_ = false;
  bool has_moved_ = false;
  std::vector<Condition> conditions_;
  /// How many conditions are open inside a branch that is left out.
  int skipped_depth_ = 0;
};

}  // namespace

void write_lines(Joining& joining, const Inclusion& inclusion, std::size_t level) {
  FileWriter{joining, inclusion, level}.write();
}

}  // namespace clpc::source
