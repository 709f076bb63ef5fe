#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "compiler/checks/report/text.hpp"

namespace clpc::compiler::checks {
namespace {

constexpr const char* bold = "1";
constexpr const char* red = "1;31";
constexpr const char* green = "1;32";
constexpr const char* magenta = "1;35";
constexpr const char* cyan = "1;36";

std::string painted(const std::string& text, const char* style, bool colour) {
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : text;
}

bool continues_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

/// A source's control characters must not reach the terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char byte) { return (byte < ' ' && byte != '\t') || byte == 0x7F; }, '?');
  return text;
}

std::string place_text(const Location& location) {
  return location.line == 0
             ? location.file
             : fmt::format("{}:{}:{}", location.file, location.line, location.column);
}

std::string diagnostic(const Location& location, const std::string& kind, const char* style,
                       const std::string& message, bool colour) {
  std::string text = painted(printable(place_text(location)) + ":", bold, colour) + " " +
                     painted(kind + ":", style, colour) + " " + printable(message) + "\n";
  if (location.line != 0 && location.column <= location.text.size() + 1) {
    std::string indent;
    for (const char byte : location.text.substr(0, location.column - 1)) {
      indent += continues_character(byte) ? "" : byte == '\t' ? "\t" : " ";
    }
    text += fmt::format("{:>5} | {}\n      | {}{}\n", location.line, printable(location.text),
                        indent, painted("^", green, colour));
  }
  return text;
}

std::string occasion_text(const sanitizer::Observation& seen) {
  const std::vector<std::uint64_t>& id = seen.work_item;
  return fmt::format("kernel '{}'{}{}", seen.kernel,
                     id.empty() ? "" : fmt::format(", work-item ({}, {}, {})", id[0], id[1], id[2]),
                     seen.count == 1 ? "" : fmt::format("; {} times in all", seen.count));
}

std::vector<std::string> details(const Finding& finding) {
  std::vector<std::string> lines;
  if (!finding.observed.empty()) {
    lines.push_back(occasion_text(finding.observed[0]));
  } else if (!finding.profiles.empty()) {
    lines.push_back("profiles: " + base::join(finding.profiles, ", "));
  }
  if (!finding.variants.empty()) {
    lines.push_back("variants: " + base::join(finding.variants, "; "));
  }
  lines.push_back("fix: " + finding.fix());
  return lines;
}

std::string escaped_for_github(const std::string& text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) {
    escaped += special.find(letter) != std::string_view::npos
                   ? fmt::format("%{:02X}", static_cast<int>(letter))
                   : std::string{letter};
  }
  return escaped;
}

std::string counted(std::size_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

const char* name_of(Severity severity) {
  return severity == Severity::error ? "error" : "warning";
}

std::string explanation(const Finding& finding) {
  return finding.full_message() + "\n" + base::join(details(finding), "\n");
}

std::string repository_path(const std::string& path) {
  const std::filesystem::path normal = std::filesystem::path{path}.lexically_normal();
  const std::filesystem::path relative = normal.lexically_relative(std::filesystem::current_path());
  return (relative.empty() || *relative.begin() == ".." ? normal : relative).generic_string();
}

unsigned character_column(const Location& location) {
  return location.column - static_cast<unsigned>(std::ranges::count_if(
                               location.text.substr(0, location.column - 1), continues_character));
}

std::string as_text(const Report& report, bool colour) {
  std::string text;
  for (const Finding& finding : report.findings) {
    const bool has_option = finding.name != compile_error && finding.observed.empty();
    const std::string tag = (has_option ? " [-W" : " [") + finding.name + "]";
    text += diagnostic(finding.location, name_of(finding.severity),
                       finding.severity == Severity::error ? red : magenta,
                       finding.full_message() + tag, colour);
    for (const Note& note : finding.notes) {
      text += diagnostic(note.location, "note", cyan, note.message, colour);
    }
    for (const std::string& line : details(finding)) {
      text += "      = " + printable(line) + "\n";
    }
  }
  return text;
}

std::string summary_line(const Report& report) {
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::error, Severity::warning}) {
    if (const std::size_t count = report.count(severity); count != 0) {
      parts.push_back(counted(count, name_of(severity)));
    }
  }
  return parts.empty() ? "" : base::join(parts, " and ") + ".\n";
}

std::string as_annotations(const Report& report) {
  std::string text;
  for (const Finding& finding : report.findings) {
    const Location& location = finding.location;
    std::string message = explanation(finding);
    for (const Note& note : finding.notes) {
      message += "\n" + place_text(note.location) + ": " + note.message;
    }
    text += fmt::format(
        "::{} file={}{},title={}::{}\n", name_of(finding.severity),
        escaped_for_github(repository_path(location.file), "%\r\n:,"),
        location.line == 0
            ? ""
            : fmt::format(",line={},col={}", location.line, character_column(location)),
        escaped_for_github(finding.name, "%\r\n:,"), escaped_for_github(message, "%\r\n"));
  }
  return text;
}

std::string resource_table(const Report& report) {
  const auto amount = [](std::uint64_t used, std::uint64_t limit, const char* more = "") {
    return fmt::format("{}{} / {}{}", used, more, limit == 0 ? "-" : std::to_string(limit),
                       limit != 0 && used > limit ? " !" : "");
  };
  std::vector<std::vector<std::string>> rows{{"kernel", "profile", "local bytes", "constant bytes",
                                              "constant arguments", "argument bytes",
                                              "work-group"}};
  for (const KernelUse& use : report.kernels) {
    const Resources& used = use.used;
    const Resources& limits = use.limits;
    std::string group = amount(used.work_group_size, limits.work_group_size);
    rows.push_back(
        {use.location.file + ": " + use.kernel +
             (use.variant.empty() ? "" : " [" + use.variant + "]"),
         use.profile,
         amount(used.local_memory, limits.local_memory, use.local_arguments != 0 ? "+" : ""),
         amount(used.constant_memory, limits.constant_memory),
         amount(used.constant_arguments, limits.constant_arguments),
         amount(used.argument_size, limits.argument_size),
         used.work_group_size == 0 ? group.replace(0, 1, "any") : group});
  }
  std::vector<std::size_t> widths(rows[0].size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], row[i].size());
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += row[i] + std::string(widths[i] + 2 - row[i].size(), ' ');
    }
    text += printable(base::trimmed(line)) + "\n";
  }
  return text;
}

}  // namespace clpc::compiler::checks
