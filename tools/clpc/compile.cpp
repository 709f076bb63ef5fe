#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "base/log.hpp"
#include "base/text.hpp"
#include "compiler/cache/identity.hpp"
#include "compiler/pipeline/build.hpp"
#include "tools/clpc/batch.hpp"
#include "tools/clpc/commands.hpp"
#include "tools/clpc/planning.hpp"
#include "tools/clpc/reopening.hpp"
#include "tools/command_line/compile_command.hpp"

namespace clpc::tools {
namespace {

using base::setup_failure;

std::vector<std::string> driver_files(const Plan& plan) {
  std::set<std::string> files;
  for (const PlannedTarget& planned : plan.targets) {
    std::ranges::copy(planned.target->driver_files(), std::inserter(files, files.end()));
  }
  return {files.begin(), files.end()};
}

/// Compiles programs for one plan, or takes them from the cache.
class Builder {
 public:
  Builder(const Arguments& arguments, const OutputKind& kind, std::ostream& log)
      : arguments_{arguments} {
    std::ostringstream warnings;
    try {
      plan_ = make_plan(arguments, kind, warnings);
    } catch (const std::exception&) {
      log << warnings.str();
      throw;
    }
    warnings_ = warnings.str();
    log << warnings_;
    // Each program is compiled in a child. So the cache must learn of its tools now, and before
    // they are used.
    tools_identity(plan_);
    tools_ = driver_files(plan_);
  }

  const std::vector<std::string>& tools() const { return tools_; }

  BuiltProgram build(const Output& output, std::ostream& log) const {
    const std::string name = program_name(output, arguments_);
    const std::vector<Input> inputs = arguments_.inputs_for(output.inputs);
    const std::optional<CompileCache> cache = cache_for(output, inputs, arguments_, identity_);
    if (std::optional<CachedProgram> found = cache ? cache->find() : std::nullopt) {
      base::log(name + ": taken from the compile cache");
      log << found->messages;
      return std::move(found->program);
    }
    if (cache) {
      base::log(name + ": not in the compile cache");
    }

    std::ostringstream messages;
    CachedProgram built{{}, warnings_, {}, tools_};
    try {
      built.program = build_program(name, inputs, plan_, messages);
    } catch (const std::exception&) {
      log << messages.str();
      throw;
    }
    built.messages = messages.str();
    log << built.messages;
    drop_other_images(built.program.contents, output);
    if (const std::string problem = cache && built.program.repeatable ? cache->keep(built) : "";
        !problem.empty()) {
      base::log(name + ": not added to the compile cache: " + problem);
    }
    return std::move(built.program);
  }

 private:
  const Arguments& arguments_;
  Plan plan_;
  std::string warnings_;
  std::vector<std::string> tools_;
  std::string identity_ = compiler_identity(own_file());
};

}  // namespace

base::Status compile(const Arguments& arguments, std::ostream& log) {
  if (arguments.inputs.empty()) {
    throw setup_failure("no input file; see clpc --help");
  }
  if (arguments.listing != ListingKind::none) {
    return print_text(arguments, log);
  }
  if (arguments.output.empty() && arguments.output_folder.empty()) {
    throw setup_failure("no output; give -o FILE, or --out-dir DIR --emit EXT");
  }
  const OutputKind kind = output_kind(arguments);
  std::vector<Output> outputs = plan_outputs(arguments, kind);
  const bool has_sources = !std::ranges::all_of(arguments.inputs, is_bundle);
  if (!has_sources && !(arguments.variants.empty() && arguments.vendor_macros.empty())) {
    throw setup_failure("--variant and --vendor-define go with sources, not with a bundle");
  }
  std::optional<Builder> builder;
  if (has_sources) {
    builder.emplace(arguments, kind, log);
  }
  prepare_output_folder(arguments, kind, log);

  std::vector<std::string> files;
  for (Output& output : outputs) {
    if (builder) {
      output.tools = builder->tools();
    }
    files.push_back(output.inputs[0]);
  }
  const auto work = [&](std::size_t task, std::ostream& file_log) {
    const Output& output = outputs[task];
    check_outputs(output, arguments);
    const BuiltProgram program = is_bundle(files[task]) ? reopen_bundle(files[task], arguments)
                                                        : builder->build(output, file_log);
    write_all(make_outputs(program, output, arguments, file_log));
  };
  return run_batch(files, arguments.jobs, work, log);
}

}  // namespace clpc::tools
