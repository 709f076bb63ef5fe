// What a program inherits from its caller, and must put right before it starts children.
#pragma once

namespace clpc::process {

/// Call it first in `main`.
void prepare();

}  // namespace clpc::process
