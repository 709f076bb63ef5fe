// A build often gives one list of definitions to all its files, and some values are no one's
// business.
#pragma once

#include "compiler/source/flatten.hpp"

namespace clpc::compiler {

/// The options, with `source::unused_value` for each `-D` that none of the texts can reach or that
/// a later option overrides.
SourceOptions without_unused_values(SourceOptions options, const std::vector<FlatSource>& texts);

}  // namespace clpc::compiler
