#include "runtime/loading/source_lines.hpp"

#include <cstdlib>

#include "base/text.hpp"

namespace clpc::detail {
namespace {

/// What Oclgrind and NVIDIA's driver, which ignore `#line`, call the text that they were given.
constexpr std::string_view names_of_source[] = {"input.cl", "<kernel>"};

std::string unescaped(std::string_view literal) {
  std::string text;
  for (std::size_t i = 1; i + 1 < literal.size(); ++i) {
    i += literal[i] == '\\' ? 1 : 0;
    text += literal[i];
  }
  return text;
}

/// "FILE:LINE"; empty if no directive comes before the line.
std::string users_place(std::string_view source, unsigned long wanted) {
  constexpr std::string_view directive = "#line ";
  std::string_view file;
  unsigned long line = 0;
  for (unsigned long at = 1; at < wanted && !source.empty(); ++at, ++line) {
    const std::string_view text = source.substr(0, source.find('\n'));
    source.remove_prefix(std::min(text.size() + 1, source.size()));
    if (base::starts_with(text, directive) && base::contains(text, "\"")) {
      line = std::strtoul(text.data() + directive.size(), nullptr, 10) - 1;
      file = text.substr(text.find('"'));
    }
  }
  return file.empty() ? "" : unescaped(file) + ":" + std::to_string(line);
}

}  // namespace

std::string with_users_lines(const std::string& log, std::string_view source) {
  std::vector<std::string> lines = base::split(log, "\n");
  for (const std::string_view name : names_of_source) {
    const bool is_users_name = base::contains(source, '"' + std::string{name} + '"');
    for (std::string& line : lines) {
      if (!is_users_name && base::starts_with(line, std::string{name} + ":")) {
        char* rest = nullptr;
        const std::string place =
            users_place(source, std::strtoul(&line[name.size() + 1], &rest, 10));
        line = place.empty() ? line : place + rest;
      }
    }
  }
  return base::join(lines, "\n");
}

}  // namespace clpc::detail
