// What `clpc` does before it needs LLVM, whether that is in a library or in the program itself.
// Only the file with `main` includes this.
#pragma once

#define FMT_HEADER_ONLY
#include <fmt/format.h>
#include <malloc.h>

#include "base/process/start.hpp"
#include "tools/command_line/compile_command.hpp"
#include "tools/running/commands.hpp"

namespace clpc::tools {

/// The one function of fmt's library that clpc calls. Loading that library would bring in the
/// shared C++ library too, which takes as long as all the rest of a hit.
[[gnu::used]] inline auto* const keeps_vformat =
    static_cast<std::string (*)(fmt::string_view, fmt::format_args)>(fmt::vformat);

/// Gives the exit status if the command runs an application, or the cache can answer it. `compiler`
/// is the file that has LLVM's part of clpc.
inline std::optional<int> run_without_llvm(int argc, char** argv, const std::string& compiler) {
  const std::vector<std::string> command = process::prepare(argc, argv);
  // A header is built of long strings, for each of which glibc would map fresh pages.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  if (const auto status = run_application(command)) {
    return status;
  }
  const auto status = answer_from_cache(command, compiler);
  return status ? std::optional{static_cast<int>(*status)} : std::nullopt;
}

}  // namespace clpc::tools
