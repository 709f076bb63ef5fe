// The clpc of a release, which has LLVM inside. Links to it are clpc-offline, openclc and ld.lld,
// so that a release has LLVM only once.
#include "tools/start_up.hpp"

#include <lld/Common/Driver.h>
#include <llvm/Support/Path.h>

#include <iostream>

#include "base/process/installed.hpp"
#include "base/process/start.hpp"
#include "tools/clpc_main.hpp"
#include "tools/offline/offline.hpp"

LLD_HAS_DRIVER(elf)

int main(int argc, char** argv) try {
  const llvm::StringRef name = llvm::sys::path::filename(argv[0]);
  if (name == "ld.lld") {
    const std::vector<const char*> words{argv, argv + argc};
    return lld::lldMain(words, llvm::outs(), llvm::errs(), {{lld::Gnu, lld::elf::link}}).retCode;
  }
  if (name == "clpc-offline") {
    clpc::process::prepare(argc, argv);
    return clpc::tools::run_offline({argv + 1, argv + argc});
  }
  const auto status = clpc::tools::run_without_llvm(argc, argv, clpc::process::own_path());
  return status ? *status : clpc_main(argc, argv);
} catch (const std::exception& error) {
  return static_cast<int>(clpc::base::report(error, std::cerr));
}
