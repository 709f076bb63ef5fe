// The `clpc` program. It loads the compiler, and with that LLVM, only for a command that needs it
// and that the cache cannot answer.
#include "tools/start_up.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <iostream>

#include "base/failure.hpp"
#include "base/library.hpp"
#include "tools/clpc_main.hpp"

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
  const std::string library = find_library("libclpc-compiler.so");
  if (const auto status = clpc::tools::run_without_llvm(argc, argv, library)) {
    return *status;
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
