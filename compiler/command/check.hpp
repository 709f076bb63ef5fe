// `clpc check`.
#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "command/arguments.hpp"
#include "process/failure.hpp"

namespace clpc::compiler {

struct CheckArguments {
  /// What it shares with a compile. `name` links the inputs, and `output` takes the findings.
  Arguments shared;
  std::vector<std::string> profiles;
  std::string format = "text";
  std::string stamp;
  bool report = false;
  bool list_profiles = false;
};

/// `words` follow "check". Gives nothing once it has written the help to `out`.
std::optional<CheckArguments> parse_check_arguments(const std::vector<std::string>& words,
                                                    std::ostream& out);

/// Findings as text go to `log`, like a compiler's, and all else to `out`.
process::Status check(const std::vector<std::string>& words, std::ostream& out, std::ostream& log);

}  // namespace clpc::compiler
