#include "compiler/random/reducer.hpp"

#include "base/text.hpp"
#include "compiler/random/generator.hpp"

namespace clpc::test::random {
namespace {

using Test = std::function<bool(const std::string&)>;

/// Past the deeper lines that follow, and the closing ones.
std::size_t end_of_statement(const std::vector<std::string>& lines, std::size_t first) {
  const std::size_t depth = lines[first].find_first_not_of(' ');
  std::size_t end = first + 1;
  while (end < lines.size() && lines[end - 1].back() == '{') {
    while (lines[end].find_first_not_of(' ') > depth) {
      ++end;
    }
    ++end;
  }
  return end;
}

/// From the last, since a declaration can go only after its uses.
void remove_statements(std::string& program, const Test& still_fails) {
  std::vector<std::string> lines = base::split(program, "\n");
  for (std::size_t first = lines.size(); first-- > 0;) {
    if (base::contains(lines[first], kept_mark) || base::trimmed(lines[first])[0] == '}') {
      continue;
    }
    std::vector<std::string> fewer = lines;
    fewer.erase(fewer.begin() + static_cast<long>(first),
                fewer.begin() + static_cast<long>(end_of_statement(lines, first)));
    if (const std::string candidate = base::join(fewer, "\n") + "\n"; still_fails(candidate)) {
      lines = std::move(fewer);
      program = candidate;
    }
  }
}

void simplify_numbers(std::string& program, const Test& still_fails) {
  for (std::size_t at = program.find('\n');
       (at = program.find("E(", at + 1)) != std::string::npos;) {
    const std::size_t start = program.find(", ", at) + 2;
    std::size_t end = start;
    for (int open = 1; (open += program[end] == '(' ? 1 : program[end] == ')' ? -1 : 0) != 0;) {
      ++end;
    }
    for (const char* constant : {"0", "1"}) {
      if (const std::string candidate = std::string{program}.replace(start, end - start, constant);
          candidate.size() < program.size() && still_fails(candidate)) {
        program = candidate;
        break;
      }
    }
  }
}

}  // namespace

std::string reduce(std::string program, const Test& still_fails) {
  for (std::size_t before = 0; before != program.size();) {
    before = program.size();
    remove_statements(program, still_fails);
    if (before == program.size()) {
      simplify_numbers(program, still_fails);
    }
  }
  return program;
}

}  // namespace clpc::test::random
