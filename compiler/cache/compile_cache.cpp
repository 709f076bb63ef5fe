#include "cache/compile_cache.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <sstream>

#include "cache/key.hpp"
#include "format/hash.hpp"
#include "format/record.hpp"
#include "loading/log.hpp"
#include "targets/source/file_set.hpp"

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
             ? format::digest(read_source(path)) + options.mapped(path)
             : "";
}

std::string encode(const BuiltProgram& program, const std::string& messages,
                   const SourceOptions& options) {
  format::RecordWriter entry;
  entry.text(tag::bundle, write_contents(program.contents))
      .text(tag::messages, messages)
      .texts(tag::dependency, program.dependencies);
  for (const std::string& path : program.searched) {
    entry.text(tag::path, path).text(tag::state, state_of(path, options));
  }
  return entry.bytes();
}

bool is_current(const format::Record& entry, const SourceOptions& options) {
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

CompileCache::CompileCache(const Plan& plan, const ToolSettings& tools, bool wanted)
    : plan_{plan}, store_{cache::Store::named(cache::compile_store)} {
  if (wanted && store_.is_on()) {
    plan_key_ = plan_key(plan, tools);
  }
}

BuiltProgram CompileCache::build(const std::string& name, const std::vector<Input>& inputs,
                                 std::ostream& log) const {
  if (plan_key_.empty()) {
    return build_program(name, inputs, plan_, log);
  }
  const SourceOptions& options = inputs[0].options;
  timespec start{};
  std::timespec_get(&start, TIME_UTC);
  const std::string key = plan_key_ + program_key(name, inputs);
  const cache::Lookup found = store_.find(key);
  if (found.value && is_current(format::Record{*found.value}, options)) {
    const format::Record entry{*found.value};
    detail::log(name + ": taken from the compile cache");
    log << entry.text(tag::messages);
    return {format::read_contents(format::Storage::owning(entry.text(tag::bundle))),
            entry.texts(tag::dependency)};
  }
  detail::log(name + ": not in the compile cache" +
              (found.problem.empty() ? "" : ": " + found.problem));

  std::ostringstream messages;
  BuiltProgram program;
  try {
    program = build_program(name, inputs, plan_, messages);
  } catch (const std::exception&) {
    log << messages.str();
    throw;
  }
  log << messages.str();
  if (program.repeatable) {
    const std::string entry = encode(program, messages.str(), options);
    const bool is_settled =
        std::ranges::none_of(program.searched,
                             [&](const std::string& path) { return changed_since(path, start); }) &&
        key == plan_key_ + program_key(name, inputs);
    const std::string problem = is_settled ? store_.insert(key, entry) : "a file has just changed";
    if (!problem.empty()) {
      detail::log(name + ": not added to the compile cache: " + problem);
    }
  }
  return program;
}

}  // namespace clpc::compiler
