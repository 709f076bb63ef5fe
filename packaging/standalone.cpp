// The clpc of a release, which has LLVM inside. Links to it are clpc-offline, openclc and ld.lld,
// so that a release has LLVM only once.
#define FMT_HEADER_ONLY
#include <fmt/format.h>
#include <lld/Common/Driver.h>
#include <llvm/Support/Path.h>

#include <iostream>

#include "base/process/start.hpp"
#include "compat/openclc/openclc.hpp"
#include "tools/clpc/commands.hpp"
#include "tools/offline/offline.hpp"
#include "tools/shortcuts/shortcut.hpp"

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
  clpc::process::prepare();
  if (name == "clpc-offline") {
    return clpc::tools::run_offline({argv + 1, argv + argc});
  }
  const std::string key = clpc::tools::shortcut_key({argv, argv + argc});
  if (clpc::tools::take_shortcut(key)) {
    return 0;
  }
  if (const auto status = clpc::openclc::run_if_asked({argv, argv + argc}, std::cout, std::cerr)) {
    return static_cast<int>(*status);
  }
  return clpc::tools::run_clpc({argv + 1, argv + argc}, clpc::compiler::shipped_targets(), key);
} catch (const std::exception& error) {
  return static_cast<int>(clpc::base::report(error, std::cerr));
}
