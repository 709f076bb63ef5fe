// Options as `clBuildProgram` takes them.
#pragma once

#include <string>
#include <vector>

namespace clpc::bundle {

struct OptionWord {
  std::string written;
  /// Without its quotes.
  std::string value;
};

/// Splits at white space outside double quotes. `\"` stands for a quote. Throws if one is not
/// closed.
std::vector<OptionWord> split_options(const std::string& text);

}  // namespace clpc::bundle
