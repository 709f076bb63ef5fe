#pragma once

#include "bundle/contents.hpp"
#include "compiler/simulation/suspicion.hpp"

namespace clpc::compiler::simulation {

/// Runs a few work-items for each local size, and looks at what they touch. A side of 0 is not
/// known.
void compare_work_items(llvm::Function& kernel, const std::vector<bundle::WorkSize>& sizes,
                        std::vector<Suspicion>& found);

}  // namespace clpc::compiler::simulation
