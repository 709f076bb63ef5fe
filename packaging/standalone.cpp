// The clpc of a release, which has LLVM inside. Links to it are clpc-offline, openclc and ld.lld,
// so that a release has LLVM only once.
#define FMT_HEADER_ONLY
#include <fmt/format.h>
#include <lld/Common/Driver.h>
#include <llvm/Support/Path.h>

#include <iostream>

#include "base/process/installed.hpp"
#include "base/process/start.hpp"
#include "tools/clpc_main.hpp"
#include "tools/command_line/compile_command.hpp"
#include "tools/offline/offline.hpp"

LLD_HAS_DRIVER(elf)

/// The one function of fmt's library that clpc calls. Debian has no static form of that library.
[[gnu::used]] auto* const clpc_keeps_vformat =
    static_cast<std::string (*)(fmt::string_view, fmt::format_args)>(fmt::vformat);

int main(int argc, char** argv) try {
  const llvm::StringRef name = llvm::sys::path::filename(argv[0]);
  if (name == "ld.lld") {
    const std::vector<const char*> words{argv, argv + argc};
    return lld::lldMain(words, llvm::outs(), llvm::errs(), {{lld::Gnu, lld::elf::link}}).retCode;
  }
  clpc::process::prepare(argc, argv);
  if (name == "clpc-offline") {
    return clpc::tools::run_offline({argv + 1, argv + argc});
  }
  const auto status =
      clpc::tools::answer_from_cache({argv, argv + argc}, clpc::process::own_path());
  return status ? static_cast<int>(*status) : clpc_main(argc, argv);
} catch (const std::exception& error) {
  return static_cast<int>(clpc::base::report(error, std::cerr));
}
