// The `clpc` program. It loads the compiler, and with that LLVM, only if it has no shortcut.
#include <iostream>

#include "base/failure.hpp"
#include "base/library.hpp"
#include "base/process/start.hpp"
#include "tools/clpc_main.hpp"
#include "tools/shortcuts/shortcut.hpp"

int main(int argc, char** argv) try {
  clpc::process::prepare();
  const std::string key = clpc::tools::shortcut_key({argv, argv + argc});
  if (clpc::tools::take_shortcut(key)) {
    return 0;
  }
  std::string reason;
  void* compiler = clpc::base::open_library("libclpc-compiler.so", reason);
  if (compiler == nullptr) {
    throw clpc::base::setup_failure("cannot load clpc's compiler: " + reason);
  }
  const auto run =
      reinterpret_cast<decltype(&clpc_main)>(clpc::base::find_symbol(compiler, "clpc_main"));
  return run(argc, argv, key.c_str());
} catch (const std::exception& error) {
  return static_cast<int>(clpc::base::report(error, std::cerr));
}
