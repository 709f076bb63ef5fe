// The `clpc` program. It loads the compiler, and with that LLVM, only for a command that needs it
// and that the cache cannot answer.
#define FMT_HEADER_ONLY

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>
#include <iostream>

#include <malloc.h>
#include "base/failure.hpp"
#include "base/library.hpp"
#include "base/process/start.hpp"
#include "tools/clpc_main.hpp"
#include "tools/command_line/compile_command.hpp"
#include "tools/running/commands.hpp"

/// The one function of fmt's library that clpc calls. Loading that library would bring in the
/// shared C++ library too, which takes as long as all the rest of a hit.
[[gnu::used]] auto* const clpc_keeps_vformat =
    static_cast<std::string (*)(fmt::string_view, fmt::format_args)>(fmt::vformat);

namespace {

/// Where the dynamic loader would find it.
std::string find_library(const std::string& name) {
  void* program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo sizes{};
  dlinfo(program, RTLD_DI_SERINFOSIZE, &sizes);
  std::vector<Dl_serinfo> room(sizes.dls_size / sizeof sizes + 1, sizes);
  dlinfo(program, RTLD_DI_SERINFO, room.data());
  const Dl_serpath* folders = room[0].dls_serpath;
  for (unsigned i = 0; i < sizes.dls_cnt; ++i) {
    std::error_code ignored;
    if (const auto path = std::filesystem::path{folders[i].dls_name} / name;
        exists(path, ignored)) {
      return path;
    }
  }
  return name;
}

}  // namespace

int main(int argc, char** argv) try {
  clpc::process::prepare(argc, argv);
  // A header is built of long strings, for each of which glibc would map fresh pages.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  if (const auto status = clpc::tools::run_application({argv, argv + argc})) {
    return *status;
  }
  const std::string library = find_library("libclpc-compiler.so");
  if (const auto status = clpc::tools::answer_from_cache({argv, argv + argc}, library)) {
    return static_cast<int>(*status);
  }
  std::string reason;
  void* compiler = clpc::base::open_library(library, reason);
  if (compiler == nullptr) {
    throw clpc::base::setup_failure("cannot load clpc's compiler: " + reason);
  }
  const auto run =
      reinterpret_cast<decltype(&clpc_main)>(clpc::base::find_symbol(compiler, "clpc_main"));
  return run(argc, argv);
} catch (const std::exception& error) {
  return static_cast<int>(clpc::base::report(error, std::cerr));
}
