#include "compiler/cache/compile_cache.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "base/log.hpp"
#include "bundle/record.hpp"
#include "source/file_set.hpp"

// The key cannot know which file an `#include MACRO` names without compiling. So an entry also
// lists every path that was looked at, with what was there, and holds only while all are the same.

namespace clpc::compiler {
namespace {

namespace tag {
enum : std::uint8_t { bundle = 1, messages, dependency, path, state, shown_path };
}

/// As the bundle names the files that are there.
std::vector<std::string> shown_paths(const CacheReceipt& receipt, const SourceOptions& options) {
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < receipt.paths.size(); ++i) {
    shown.push_back(receipt.states[i].empty() ? "" : options.mapped(receipt.paths[i]));
  }
  return shown;
}

CacheReceipt receipt_for(const std::string& key, const std::vector<std::string>& paths,
                         std::string messages) {
  return {key, paths, source::file_states(paths), std::move(messages)};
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
  const bundle::Record entry{found.value ? *found.value : std::string_view{}};
  const CacheReceipt receipt = receipt_for(key, entry.texts(tag::path), entry.text(tag::messages));
  if (!found.value || receipt.states != entry.texts(tag::state) ||
      shown_paths(receipt, options) != entry.texts(tag::shown_path)) {
    base::log(name + ": not in the compile cache" +
              (found.problem.empty() ? "" : ": " + found.problem));
    return std::nullopt;
  }
  base::log(name + ": taken from the compile cache");
  log << receipt.messages;
  BuiltProgram program{bundle::read_contents(bundle::Storage::owning(entry.text(tag::bundle))),
                       entry.texts(tag::dependency)};
  program.receipt = receipt;
  return program;
}

void CacheEntry::keep(BuiltProgram& program, const std::string& messages) const {
  const CacheReceipt receipt =
      receipt_for(key, {program.searched.begin(), program.searched.end()}, messages);
  bundle::RecordWriter entry;
  entry.text(tag::bundle, write_contents(program.contents))
      .text(tag::messages, messages)
      .texts(tag::dependency, program.dependencies)
      .texts(tag::path, receipt.paths)
      .texts(tag::state, receipt.states)
      .texts(tag::shown_path, shown_paths(receipt, options));
  const bool is_settled = std::ranges::none_of(
      program.searched, [&](const std::string& path) { return changed_since(path, start); });
  const std::string problem =
      is_settled ? store.insert(key, entry.bytes()) : "a file has just changed";
  if (problem.empty()) {
    program.receipt = receipt;
  } else {
    base::log(name + ": not added to the compile cache: " + problem);
  }
}

}  // namespace clpc::compiler
