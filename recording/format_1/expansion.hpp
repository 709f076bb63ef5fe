// Just enough of a preprocessor to tell, with no compiler, which files `#include MACRO` can name.
#pragma once

#include "recording/format_1/flatten.hpp"

namespace clpc::format_1 {

/// Conditions are not evaluated. Each such directive is expanded under every combination of its
/// macros' definitions, in any file that can be reached. A case that this misses, such as one with
/// a driver's own macro, becomes an `#error` in the flat text, and never the wrong file.
Inclusions possible_inclusions(FileSet& files, const Roots& roots);

}  // namespace clpc::format_1
