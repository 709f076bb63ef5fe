#include "tools/shortcuts/shortcut.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "base/hash.hpp"
#include "base/log.hpp"
#include "base/packing.hpp"
#include "base/process/installed.hpp"
#include "base/process/scratch.hpp"
#include "base/store/store.hpp"
#include "base/text.hpp"
#include "source/file_set.hpp"

namespace clpc::tools {
namespace {

/// Beside the work on larger outputs, loading LLVM is too little to keep a second copy for.
constexpr std::size_t largest_shortcut = std::size_t{8} << 20;

bool still_holds(const Shortcut& shortcut) {
  return process::files_identity(shortcut.tools) == shortcut.tools_identity &&
         source::file_states(shortcut.paths) == shortcut.states &&
         base::Store::named(base::compile_store).find(shortcut.compile_key).value;
}

/// A link may have changed since.
bool would_overwrite_a_source(const Shortcut& shortcut) {
  return std::find_first_of(shortcut.outputs.begin(), shortcut.outputs.end(),
                            shortcut.paths.begin(), shortcut.paths.end(),
                            [](const OutputFile& output, const std::string& path) {
                              std::error_code ignored;
                              return std::filesystem::equivalent(output.path, path, ignored);
                            }) != shortcut.outputs.end();
}

}  // namespace

std::string shortcut_key(const std::vector<std::string>& command) {
  std::error_code no_folder;
  const std::string folder = std::filesystem::current_path(no_folder);
  if (no_folder || std::any_of(command.begin(), command.end(), [](const std::string& word) {
        return base::starts_with(word, "@");
      })) {
    return {};
  }
  std::string key = base::pack(command, process::own_path(), folder, isatty(STDERR_FILENO));
  for (const char* name :
       {"LD_LIBRARY_PATH", "LD_PRELOAD", "NO_COLOR", "SOURCE_DATE_EPOCH", "TERM"}) {
    key += base::pack(base::environment(name));
  }
  // Which libraries clpc would load can change with this file alone.
  return base::digest(key + process::files_identity({process::own_path(), "/etc/ld.so.cache"}));
}

void keep_shortcut(const std::string& key, const Shortcut& shortcut) {
  if (const std::string bytes = base::pack(shortcut); bytes.size() <= largest_shortcut) {
    base::Store::named(base::shortcut_store).insert(key, bytes);
  }
}

bool take_shortcut(const std::string& key) try {
  const base::Lookup found = base::Store::named(base::shortcut_store).find(key);
  if (!found.value) {
    return false;
  }
  const auto shortcut = base::unpack<Shortcut>(*found.value);
  if (!still_holds(shortcut) || would_overwrite_a_source(shortcut)) {
    return false;
  }
  for (const OutputFile& output : shortcut.outputs) {
    process::check_writable(output.path);
  }
  write_all(shortcut.outputs);
  base::log(shortcut.program + ": taken from the compile cache, by a shortcut");
  std::fwrite(shortcut.messages.data(), 1, shortcut.messages.size(), stderr);
  return true;
} catch (const std::exception&) {
  return false;
}

}  // namespace clpc::tools
