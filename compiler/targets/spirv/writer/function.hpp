#pragma once

#include "compiler/targets/spirv/values/builder.hpp"

namespace clpc::compiler::spirv {

/// Appends the function to the module. `pointees` has what each of a kernel's parameters points to,
/// and is empty for another function. With `debug`, lines and local names are kept.
void write_function(Context& context, const llvm::Function& function,
                    const std::vector<llvm::Type*>& pointees, bool debug);

}  // namespace clpc::compiler::spirv
