#include "source/preprocessor.hpp"

#include <algorithm>
#include <cctype>

#include "base/process/child.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"

namespace clpc::test::includes {
namespace {

/// Starts each file's part of the output and of the messages. No pragma can silence an error.
constexpr const char* file_mark = "NEXT_FILE_STARTS";

/// The last three stand for OpenCL's header, which would take longer to read than a tree.
constexpr const char* clang_command =
    "clang-22 -cc1 -E -P -triple spir64 -x cl -cl-std=CL1.2 -cl-ext=-all -nostdsysteminc "
    "-nobuiltininc -fno-caret-diagnostics -U__IMAGE_SUPPORT__ -D__OPENCL_VERSION__=300 "
    "-DM_PI_F=3.14f -DFLT_MAX=1e38f -DCLK_LOCAL_MEM_FENCE=1";

bool is_in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

void add_tokens(const std::string& line, Words& tokens) {
  for (std::size_t start = 0, end = 1; start < line.size(); start = end++) {
    const char first = line[start];
    if (first == '"' || first == '\'') {
      while (end < line.size() && line[end] != first) {
        end += line[end] == '\\' ? 2 : 1;
      }
      ++end;
    }
    while (is_in_word(first) && end < line.size() && is_in_word(line[end])) {
      ++end;
    }
    if (first != ' ' && first != '\t') {
      tokens.push_back(line.substr(start, end - start));
    }
  }
}

/// Stops after a file with a fatal error, since Clang reports nothing more.
std::vector<Preprocessed> run_clang(const std::string& folder, const Words& files,
                                    const Words& options) {
  const process::ScratchFolder scratch;
  base::write_file(scratch / "mark.h", std::string{file_mark} + "\n#error " + file_mark + "\n");
  Words command{"sh", "-c",   R"(cd "$1" && exec >"$2" && shift 2 && exec "$@")",
                "sh", folder, scratch / "out"};
  for (const Words& words :
       {base::split(clang_command), Words{"-include", scratch / "mark.h"}, options, files}) {
    command.insert(command.end(), words.begin(), words.end());
  }
  const process::Outcome outcome = process::run_program(command);

  std::vector<Preprocessed> results;
  for (const std::string& line : base::split(outcome.output, "\n")) {
    if (base::contains(line, file_mark)) {
      results.emplace_back();
    } else if (!results.empty() && results.back().first_error.empty() &&
               base::contains(line, "error: ")) {
      results.back().first_error = line;
    }
  }
  if (results.empty() || !outcome.accident.empty()) {
    throw std::runtime_error{outcome.failure_text("clang-22")};
  }
  std::size_t started = 0;
  for (const std::string& line : base::split(base::read_file(scratch / "out"), "\n")) {
    const std::string text = base::trimmed(line);
    if (text == file_mark) {
      if (++started > results.size()) {
        break;
      }
    } else if (!base::starts_with(text, "#pragma")) {
      add_tokens(text, results.at(started - 1).tokens);
    } else if (!base::contains(text, " diagnostic ")) {
      results.at(started - 1).tokens.push_back(text);
    }
  }
  return results;
}

}  // namespace

std::vector<Preprocessed> preprocess(const std::string& folder, const Words& files,
                                     const Words& options) {
  std::vector<Preprocessed> results;
  while (results.size() < files.size()) {
    const Words rest{files.begin() + static_cast<std::ptrdiff_t>(results.size()), files.end()};
    for (Preprocessed& result : run_clang(folder, rest, options)) {
      results.push_back(std::move(result));
    }
  }
  return results;
}

}  // namespace clpc::test::includes
