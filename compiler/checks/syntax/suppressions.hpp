// `clpc: ignore` comments.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clpc::compiler::checks {

struct Suppression {
  std::string file;
  /// 0 for the whole file.
  unsigned line = 0;
  /// Empty for any name.
  std::vector<std::string> names;

  bool covers(unsigned other_line, const std::string& name) const;
};

/// `comment` is a part of the file's `text`. The result has no file's name.
std::optional<Suppression> suppression_in(std::string_view comment, std::string_view text);

/// In every branch.
std::vector<Suppression> find_suppressions(const std::string& text);

}  // namespace clpc::compiler::checks
