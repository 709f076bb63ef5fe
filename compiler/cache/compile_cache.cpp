#include "compiler/cache/compile_cache.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "base/hash.hpp"
#include "base/log.hpp"
#include "bundle/record.hpp"
#include "compiler/source/file_set.hpp"

// The key cannot know which file an `#include MACRO` names without compiling. So an entry also
// lists every path that was looked at, with what was there, and holds only while all are the same.

namespace clpc::compiler {
namespace {

namespace tag {
enum : std::uint8_t { bundle = 1, messages, dependency, path, state };
}

/// Empty if an `#include` would find nothing there.
std::string state_of(const std::string& path, const SourceOptions& options) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored)
             ? base::digest(read_source(path)) + options.mapped(path)
             : "";
}

std::string encode(const BuiltProgram& program, const std::string& messages,
                   const SourceOptions& options) {
  bundle::RecordWriter entry;
  entry.text(tag::bundle, write_contents(program.contents))
      .text(tag::messages, messages)
      .texts(tag::dependency, program.dependencies);
  for (const std::string& path : program.searched) {
    entry.text(tag::path, path).text(tag::state, state_of(path, options));
  }
  return entry.bytes();
}

bool is_current(const bundle::Record& entry, const SourceOptions& options) {
  std::vector<std::string> states = entry.texts(tag::path);
  for (std::string& each : states) {
    each = state_of(each, options);
  }
  return states == entry.texts(tag::state);
}

/// The compiler may have seen such a file before the change.
bool changed_since(const std::string& path, const timespec& start) {
  struct stat facts{};
  return stat(path.c_str(), &facts) == 0 && S_ISREG(facts.st_mode) &&
         std::pair{facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec} >
             std::pair{start.tv_sec, start.tv_nsec};
}

}  // namespace

std::optional<BuiltProgram> CacheEntry::find(std::ostream& log) const {
  const base::Lookup found = store.find(key);
  if (!found.value || !is_current(bundle::Record{*found.value}, options)) {
    base::log(name + ": not in the compile cache" +
              (found.problem.empty() ? "" : ": " + found.problem));
    return std::nullopt;
  }
  const bundle::Record entry{*found.value};
  base::log(name + ": taken from the compile cache");
  log << entry.text(tag::messages);
  return BuiltProgram{bundle::read_contents(bundle::Storage::owning(entry.text(tag::bundle))),
                      entry.texts(tag::dependency)};
}

void CacheEntry::keep(const BuiltProgram& program, const std::string& messages) const {
  const std::string entry = encode(program, messages, options);
  const bool is_settled = std::ranges::none_of(
      program.searched, [&](const std::string& path) { return changed_since(path, start); });
  const std::string problem = is_settled ? store.insert(key, entry) : "a file has just changed";
  if (!problem.empty()) {
    base::log(name + ": not added to the compile cache: " + problem);
  }
}

}  // namespace clpc::compiler
