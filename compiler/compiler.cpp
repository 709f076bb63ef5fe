#include "compiler/compiler.hpp"

#include <sstream>

#include "compiler/cache/compile_cache.hpp"
#include "compiler/cache/key.hpp"

namespace clpc::compiler {

Compiler::Compiler(const Plan& plan, const ToolSettings& tools, bool uses_cache) : plan_{plan} {
  if (uses_cache && base::Store::named(base::compile_store).is_on()) {
    plan_key_ = plan_key(plan, tools);
  }
}

BuiltProgram Compiler::compile(std::string name, std::vector<Input> inputs,
                               std::ostream& log) const {
  timespec start{};
  std::timespec_get(&start, TIME_UTC);
  const Sources sources = read_sources(std::move(name), std::move(inputs), plan_);
  if (plan_key_.empty()) {
    return build_program(sources, plan_, log);
  }
  const CacheEntry entry{plan_key_ + program_key(sources), sources.name, sources.inputs[0].options,
                         start};
  if (std::optional<BuiltProgram> found = entry.find(log)) {
    return std::move(*found);
  }
  std::ostringstream messages;
  BuiltProgram program;
  try {
    program = build_program(sources, plan_, messages);
  } catch (const std::exception&) {
    log << messages.str();
    throw;
  }
  log << messages.str();
  if (program.repeatable) {
    entry.keep(program, messages.str());
  }
  return program;
}

}  // namespace clpc::compiler
