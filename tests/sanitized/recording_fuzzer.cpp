// A libFuzzer target for what reads a recording. docs/recording-format.md has the command.
#include <cstdlib>

#include "recording/files/recorded.hpp"
#include "source/directives.hpp"

namespace {

/// Bytes are refused with an `Error`, or give something that survives being written and read.
template <class Read, class Write>
void check(std::string_view bytes, Read read, Write write) {
  std::string written;
  try {
    written = write(read(bytes));
  } catch (const clpc::Error&) {
    return;
  }
  if (write(read(written)) != written) {
    std::abort();
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace clpc::recording;
  // Each text stands for its own name.
  check(
      {data, size},
      [](std::string_view notes) {
        return read_notes(notes, [](const std::string& name) { return name; });
      },
      [](const Recorded& program) {
        return write_notes(program, [](const std::string& text, const char*) { return text; });
      });
  check({data, size}, read_answers, write_answers);
  std::size_t end = 0;
  for (const auto& directive : clpc::source::scan_directives({data, size}).list) {
    if (directive.begin < end || directive.end <= directive.begin || directive.end > size) {
      std::abort();
    }
    end = directive.end;
  }
  return 0;
}
