// The one parser of options as `clBuildProgram` takes them.
#pragma once

#include <string>
#include <vector>

namespace clpc::bundle {

struct BuildOption {
  /// "-D", "-U" or "-I"; empty for any other.
  std::string kind;
  /// What follows the kind, in the same word or the next. It has no quotes, but for escaped ones.
  std::string value;
  /// With its quotes, and with one space between two words.
  std::string written;
  /// Of its last word, in the text.
  std::size_t begin = 0;
  std::size_t end = 0;

  /// As one word for a compiler.
  std::string word() const { return kind + value; }
};

/// Splits at white space outside double quotes. `\"` stands for a quote. Throws if one is not
/// closed.
std::vector<BuildOption> parse_options(const std::string& text);

}  // namespace clpc::bundle
