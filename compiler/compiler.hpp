// The library's way in: from source files to a bundle.
#pragma once

#include "compiler/pipeline/build.hpp"

namespace clpc::compiler {

class Compiler {
 public:
  /// The plan must outlive it.
  Compiler(const Plan& plan, const ToolSettings& tools, bool uses_cache);

  /// Links the inputs, which have the same options. Diagnostics go to `log`. Throws on errors.
  BuiltProgram compile(std::string name, std::vector<Input> inputs, std::ostream& log) const;

 private:
  const Plan& plan_;
  /// Empty if the cache is off.
  std::string plan_key_;
};

}  // namespace clpc::compiler
