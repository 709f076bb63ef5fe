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

/// The lines of a source image that do what `-D NAME=VALUE` does, over any earlier definition.
std::string define_directive(const std::string& name, const std::string& value);

/// Where an `#include` takes its file from a macro, a source image keeps in this one the number of
/// that macro's definition.
std::string definition_marker(const std::string& name);

}  // namespace clpc::bundle
