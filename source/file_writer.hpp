// Writing one file's code and directives into the joined text.
#pragma once

#include "source/joining.hpp"

namespace clpc::source {

/// Calls `write_file` for each `#include`.
void write_lines(Joining& joining, const Inclusion& inclusion, std::size_t level);

}  // namespace clpc::source
