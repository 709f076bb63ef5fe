#include "source/conditions.hpp"

#include "base/text.hpp"

namespace clpc::source {
namespace {

using Truth = std::optional<bool>;

/// Headers that are shared with host code and with other languages test these.
constexpr const char* macros_of_opencl = "__OPENCL_VERSION__";
constexpr const char* macros_of_opencl_c = "__OPENCL_C_VERSION__";
constexpr const char* macros_of_other_compilers =
    "_MSC_VER __CUDACC__ __CUDACC_RTC__ __HIPCC__ __METAL_VERSION__ __INTELLISENSE__";

/// No condition that is worth deciding is nested so deeply.
constexpr int max_condition_depth = 32;

Truth negation(Truth truth) {
  return truth ? Truth{!*truth} : truth;
}

class Evaluator {
 public:
  Evaluator(const Words& words, const MacroTable& macros, Dialect dialect)
      : words_{words}, macros_{macros}, is_cpp_{dialect == Dialect::cpp} {}

  Truth is_defined(const std::string& name) const {
    return macros_.is_defined(name) ? true : is_predefined(name);
  }

  /// Of the words from `begin` to before `end`.
  Truth evaluate(std::size_t begin, std::size_t end, int depth) const {
    if (depth > max_condition_depth || !places_of('?', begin, end).empty() ||
        !places_of(',', begin, end).empty()) {
      return std::nullopt;
    }
    for (const char sign : {'|', '&'}) {
      if (std::vector<std::size_t> signs = places_of(sign, begin, end); !signs.empty()) {
        signs.push_back(end);
        return evaluate_list(begin, signs, sign == '|', depth);
      }
    }
    return evaluate_operand(begin, end, depth);
  }

 private:
  Truth is_predefined(const std::string& name) const {
    if (!macros_.is_untouched(name)) {
      return std::nullopt;
    }
    if (name == "__cplusplus") {
      return is_cpp_;
    }
    if (name == macros_of_opencl || (name == macros_of_opencl_c && !is_cpp_)) {
      return true;
    }
    return base::has_word(macros_of_other_compilers, name) ? Truth{false} : std::nullopt;
  }

  bool is(std::size_t at, char sign) const {
    return at < words_.size() && words_[at].text == std::string_view{&sign, 1};
  }

  /// Outside parentheses. `|` and `&` stand for `||` and `&&`, which are two words each.
  std::vector<std::size_t> places_of(char sign, std::size_t begin, std::size_t end) const {
    const bool is_doubled = sign == '|' || sign == '&';
    std::vector<std::size_t> places;
    int depth = 0;
    for (std::size_t i = begin; i < end; ++i) {
      if (is(i, '(')) {
        ++depth;
      } else if (is(i, ')')) {
        --depth;
      }
      if (depth == 0 && is(i, sign) && (!is_doubled || (i + 1 < end && is(i + 1, sign)))) {
        places.push_back(is_doubled ? i++ : i);
      }
    }
    return places;
  }

  /// One operand that is `decisive` settles the whole.
  Truth evaluate_list(std::size_t begin, const std::vector<std::size_t>& ends, bool decisive,
                      int depth) const {
    bool are_all_known = true;
    for (const std::size_t end : ends) {
      const Truth part = evaluate(begin, end, depth + 1);
      if (part == decisive) {
        return decisive;
      }
      are_all_known &= part.has_value();
      begin = end + 2;
    }
    return are_all_known ? Truth{!decisive} : std::nullopt;
  }

  Truth evaluate_operand(std::size_t begin, std::size_t end, int depth) const {
    if (begin >= end || depth > max_condition_depth) {
      return std::nullopt;
    }
    const std::string& first = words_[begin].text;
    const std::size_t size = end - begin;
    if (first == "!") {
      return negation(evaluate_operand(begin + 1, end, depth + 1));
    }
    if (first == "(" && places_of(')', begin, end) == std::vector{end - 1}) {
      return evaluate(begin + 1, end - 1, depth + 1);
    }
    if (first == "defined" && (size == 2 || (size == 4 && is(begin + 1, '(')))) {
      return is_defined(words_[begin + size / 2].text);
    }
    if (size != 1) {
      return std::nullopt;
    }
    return first == "0" || first == "1" ? Truth{first == "1"} : is_predefined(first);
  }

  const Words& words_;
  const MacroTable& macros_;
  bool is_cpp_;
};

}  // namespace

std::optional<bool> certain_outcome(const Directive& directive, const MacroTable& macros,
                                    Dialect dialect) {
  const Evaluator evaluator{directive.words, macros, dialect};
  if (directive.name == "else") {
    return true;
  }
  if (base::ends_with(directive.name, "def")) {
    const Truth is_defined = evaluator.is_defined(directive.first_word());
    return base::ends_with(directive.name, "ndef") ? negation(is_defined) : is_defined;
  }
  return evaluator.evaluate(0, directive.words.size(), 0);
}

}  // namespace clpc::source
