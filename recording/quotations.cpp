#include "recording/quotations.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "bundle/option_words.hpp"

namespace clpc::recording {
namespace {

/// A reference is one of these marks, and then the start of a digest.
constexpr char definition_mark = '\1';
constexpr char line_mark = '\2';
constexpr std::size_t reference_size = 13;

using Quotations = std::map<std::string, std::string>;

std::string reference_to(char mark, const std::string& text) {
  return mark + base::digest(text).substr(0, reference_size - 1);
}

/// The longest first, since one can be part of another.
std::vector<std::string> definitions_of(const std::vector<Unit>& units) {
  std::vector<std::string> definitions;
  for (const Unit& unit : units) {
    for (const bundle::BuildOption& option : bundle::parse_options(unit.options)) {
      if (option.kind == "-D" && base::contains(option.value, "=")) {
        definitions.push_back(unit.options.substr(option.begin, option.end - option.begin));
        definitions.push_back(option.value);
      }
    }
  }
  std::sort(definitions.begin(), definitions.end(), [](const auto& left, const auto& right) {
    return std::pair{left.size(), left} > std::pair{right.size(), right};
  });
  return definitions;
}

Quotations lines_of(const std::vector<Unit>& units) {
  Quotations lines;
  for (const Unit& unit : units) {
    for (const std::string* text : unit.is_spirv ? decltype(unit.texts()){} : unit.texts()) {
      for (const std::string& line : base::split(*text, "\r\n")) {
        lines.emplace(reference_to(line_mark, base::trimmed(line)), base::trimmed(line));
      }
    }
  }
  return lines;
}

/// Clang draws these under a line that it quotes.
bool points_at_line_above(const std::string& line) {
  return base::contains(line, "^") && line.find_first_not_of(" \t|~^\r") == std::string::npos;
}

/// Without the indentation, and the line number that a newer Clang puts before it.
std::string quoted_part(const std::string& line) {
  const std::size_t bar = line.find_first_not_of(" 0123456789");
  const bool has_number =
      bar != std::string::npos && bar > 0 && line.compare(bar - 1, 3, " | ") == 0;
  return base::trimmed(line.substr(has_number ? bar + 1 : 0));
}

/// A quoted line that is not found as it stands, such as a macro's expansion, is left out.
std::string without_lines(const std::string& log, const std::vector<Unit>& units) {
  const Quotations source_lines = log.empty() ? Quotations{} : lines_of(units);
  std::string result;
  for (std::size_t begin = 0, end = 0; begin < log.size(); begin = end + 1) {
    end = std::min(log.find('\n', begin), log.size());
    std::string line = log.substr(begin, end + 1 - begin);
    const std::string next =
        end < log.size() ? log.substr(end + 1, log.find('\n', end + 1) - end - 1) : "";
    const std::string part = quoted_part(line);
    const std::string reference = reference_to(line_mark, part);
    const bool is_known = source_lines.count(reference) != 0;
    if (!part.empty() && (is_known || points_at_line_above(next))) {
      line.replace(line.rfind(part), part.size(), is_known ? reference : "");
    }
    result += line;
  }
  return result;
}

std::string with_references_replaced(std::string text, char mark, const Quotations& quotations) {
  for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos;) {
    const auto found = quotations.find(text.substr(at, reference_size));
    const std::string quotation = found != quotations.end() ? found->second : "";
    text.replace(at, reference_size, quotation);
    at += quotation.size();
  }
  return text;
}

}  // namespace

StepAnswers without_quotations(StepAnswers step, const std::vector<Unit>& units) {
  step.log = without_lines(step.log, units);
  for (const std::string& definition : definitions_of(units)) {
    const std::string reference = reference_to(definition_mark, definition);
    step.log = base::replaced(std::move(step.log), definition, reference);
    if (step.options) {
      step.options = base::replaced(*step.options, definition, reference);
    }
  }
  return step;
}

StepAnswers with_quotations(StepAnswers step, const std::vector<Unit>& units) {
  Quotations definitions;
  for (const std::string& definition : definitions_of(units)) {
    definitions.emplace(reference_to(definition_mark, definition), definition);
  }
  const auto restored = [&](const std::string& text) {
    return units.at(0).with_paths(with_references_replaced(text, definition_mark, definitions));
  };
  step.log = restored(step.log);
  if (step.log.find(line_mark) != std::string::npos) {
    step.log = with_references_replaced(step.log, line_mark, lines_of(units));
  }
  if (step.options) {
    step.options = restored(*step.options);
  }
  return step;
}

}  // namespace clpc::recording
