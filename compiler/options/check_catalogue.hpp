// Every check, and what the -W options make of it. The names are public: never change one.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clpc::compiler::checks {

enum class Severity : std::uint8_t { ignored, warning, error };

struct Check {
  std::string_view name;
  Severity severity;
  std::string_view summary;
  std::string_view fix;
};

/// The one finding that nothing turns off: after it, the other checks have no program to look at.
inline constexpr std::string_view compile_error = "compile-error";

std::span<const Check> all_checks();

/// Null for any other name, such as that of a warning of Clang's.
const Check* find_check(std::string_view name);

/// The check that `-WNAME`, `-Wno-NAME`, `-Werror=NAME` or `-Wno-error=NAME` is about, or null.
const Check* check_of_option(std::string_view option);

/// `usual` is the severity without options. `options` are those that name a check, in order.
/// `for_warnings` is what `-w` and `-Werror` make of a warning.
Severity chosen_severity(std::string_view name, Severity usual,
                         const std::vector<std::string>& options, Severity for_warnings);

}  // namespace clpc::compiler::checks
