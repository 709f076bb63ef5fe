// Programs that were compiled before, by all that went into them.
#pragma once

#include "cache/store.hpp"
#include "pipeline/build.hpp"

namespace clpc::compiler {

class CompileCache {
 public:
  /// The plan must outlive it. If it is not `wanted`, or the user has no cache, it only builds.
  CompileCache(const Plan& plan, const ToolSettings& tools, bool wanted);

  /// Gives, and writes to `log`, what `build_program` would. Trouble with the cache is a miss.
  BuiltProgram build(const std::string& name, const std::vector<Input>& inputs,
                     std::ostream& log) const;

 private:
  const Plan& plan_;
  cache::Store store_;
  /// Empty if the cache is off.
  std::string plan_key_;
};

}  // namespace clpc::compiler
