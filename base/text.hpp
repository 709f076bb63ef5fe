// The few string operations that C++17 lacks. None depends on the locale.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clpc::base {

/// The non-empty pieces between any of the separators.
std::vector<std::string> split(std::string_view text, std::string_view separators = " ");
std::string join(const std::vector<std::string>& pieces, std::string_view separator);
/// Whether `word` is one of the space-separated `words`.
bool has_word(std::string_view words, std::string_view word);
bool starts_with(std::string_view text, std::string_view prefix);
bool ends_with(std::string_view text, std::string_view suffix);
bool contains(std::string_view text, std::string_view part);
/// With every `old` in it replaced. `old` is not empty.
std::string replaced(std::string text, std::string_view old, std::string_view replacement);
std::string lower_case(std::string_view text);
std::string trimmed(std::string_view text);
bool is_identifier(std::string_view text);
/// "312 B", "48 KiB", "1.5 GiB"
std::string bytes_text(std::uint64_t bytes);

}  // namespace clpc::base
