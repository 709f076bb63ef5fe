// Macros that a variant was built with, or that a source image is given when it loads.
#pragma once

#include "bundle/contents.hpp"

namespace clpc::bundle {

using Definitions = std::vector<Setting>;

/// Throws unless the name is a macro's and the value is one line.
Setting checked_definition(const std::string& name, const std::string& value);

/// The same for `NAME=VALUE`, or for `NAME`, whose value is 1.
Setting parse_definition(const std::string& text);

/// "T=float TILE=8"
std::string definitions_text(const Definitions& definitions);

/// Those of the variant's definitions in which the bundle's variants differ.
Definitions own_definitions(const Variant& variant, const Contents& contents);

}  // namespace clpc::bundle
