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

struct UsersLine {
  /// As a literal. Empty if no directive comes before the line.
  std::string_view file;
  unsigned long number;
  std::string_view text;
};

/// One for each line of the source.
std::vector<UsersLine> users_lines(std::string_view source) {
  constexpr std::string_view directive = "#line ";
  std::vector<UsersLine> lines;
  for (UsersLine line{{}, 0, {}}; !source.empty(); ++line.number) {
    line.text = source.substr(0, source.find('\n'));
    source.remove_prefix(std::min(line.text.size() + 1, source.size()));
    lines.push_back(line);
    if (base::starts_with(line.text, directive) && base::contains(line.text, "\"")) {
      line.number = std::strtoul(line.text.data() + directive.size(), nullptr, 10) - 1;
      line.file = line.text.substr(line.text.find('"'));
    }
  }
  return lines;
}

/// "FILE:LINE"; empty if no directive comes before the line.
std::string users_place(const std::vector<UsersLine>& lines, unsigned long wanted) {
  if (wanted - 1 >= lines.size() || lines[wanted - 1].file.empty()) {
    return {};
  }
  return unescaped(lines[wanted - 1].file) + ":" + std::to_string(lines[wanted - 1].number);
}

}  // namespace

std::string with_users_lines(const std::string& log, std::string_view source) {
  const std::vector<UsersLine> places = users_lines(source);
  std::vector<std::string> lines = base::split(log, "\n");
  for (const std::string_view name : names_of_source) {
    const bool is_users_name = base::contains(source, '"' + std::string{name} + '"');
    for (std::string& line : lines) {
      if (!is_users_name && base::starts_with(line, std::string{name} + ":")) {
        char* rest = nullptr;
        const std::string place =
            users_place(places, std::strtoul(&line[name.size() + 1], &rest, 10));
        if (!place.empty()) {
          line = place + rest;
        }
      }
    }
  }
  return base::join(lines, "\n");
}

std::string table_of_lines(std::string_view source) {
  constexpr unsigned long most_lines = 100'000;
  std::vector<std::vector<UsersLine>> rows(1);
  for (const UsersLine& line : users_lines(source)) {
    const std::string text = base::trimmed(line.text);
    if (!line.file.empty() && !base::starts_with(line.file, "\"clpc: ") &&
        line.number - 1 < most_lines && !text.empty() && text[0] != '#') {
      rows.resize(std::max<std::size_t>(rows.size(), line.number));
      rows[line.number - 1].push_back(line);
    }
  }
  std::string table;
  for (const std::vector<UsersLine>& row : rows) {
    for (const UsersLine& line : row) {
      table += row.size() > 1 ? " [" + unescaped(line.file) + "] " + base::trimmed(line.text)
                              : line.text;
    }
    table += '\n';
  }
  // Nothing in it may end the comment, or draw a warning.
  for (const char* pair : {"*/", "/*", "??", "\\\n"}) {
    table = base::replaced(table, pair, std::string{pair[0], '`', pair[1]});
  }
  return "/* " + table + "*/\n";
}

}  // namespace clpc::detail
