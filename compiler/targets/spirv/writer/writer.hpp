// From LLVM IR that lowering/ has prepared to a module, one instruction after another.
#pragma once

#include <set>

#include "compiler/options/source_options.hpp"
#include "compiler/targets/spirv/binary/validation.hpp"
#include "interface/interface.hpp"

namespace llvm {
class Module;
}

namespace clpc::compiler::spirv {

struct Written {
  Words words;
  /// A device must have one of each entry's extensions or features, which spaces separate.
  std::set<std::string> needs;
};

/// Writes SPIR-V 1.`minor`. Throws `Untranslatable` for anything that has no rule.
Written write_module(const llvm::Module& program, const Interface& interface,
                     const SourceOptions& options, unsigned minor);

}  // namespace clpc::compiler::spirv
