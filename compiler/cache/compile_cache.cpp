#include "compiler/cache/compile_cache.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "base/hash.hpp"
#include "base/log.hpp"
#include "bundle/record.hpp"
#include "bundle/source/file_set.hpp"

// The key cannot know which file an `#include MACRO` names without compiling. So an entry also
// lists every path that was looked at, with what was there, and holds only while all are the same.

namespace clpc::compiler {
namespace {

namespace tag {
enum : std::uint8_t { bundle = 1, messages, dependency, path, state };
}

/// Empty where an `#include` would find nothing. Each also names the first of the paths that is the
/// same file, which `#pragma once` goes by.
std::vector<std::string> states_of(const std::vector<std::string>& paths,
                                   const SourceOptions& options) {
  std::vector<std::string> states;
  std::map<std::string, std::size_t> firsts;
  for (const std::string& path : paths) {
    std::error_code ignored;
    const std::size_t first = firsts.emplace(file_identity(path), states.size()).first->second;
    states.push_back(std::filesystem::is_regular_file(path, ignored)
                         ? base::digest(bundle::read_source(path)) + std::to_string(first) + " " +
                               options.mapped(path)
                         : "");
  }
  return states;
}

std::string encode(const BuiltProgram& program, const std::string& messages,
                   const SourceOptions& options) {
  bundle::RecordWriter entry;
  entry.text(tag::bundle, write_contents(program.contents))
      .text(tag::messages, messages)
      .texts(tag::dependency, program.dependencies);
  const std::vector<std::string> paths{program.searched.begin(), program.searched.end()};
  return entry.texts(tag::path, paths).texts(tag::state, states_of(paths, options)).bytes();
}

bool is_current(const bundle::Record& entry, const SourceOptions& options) {
  return states_of(entry.texts(tag::path), options) == entry.texts(tag::state);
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
