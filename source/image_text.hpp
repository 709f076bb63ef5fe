// The few lines of a source image that the runtime writes too, when it adds definitions.
#pragma once

#include <string>
#include <string_view>

namespace clpc::source {

/// Definitions that are made at load time go in after this line.
inline constexpr std::string_view end_of_definitions = "\n/* clpc: end of definitions */\n";

/// The lines that do what `-D NAME=VALUE` does, over any earlier definition.
std::string define_directive(const std::string& name, const std::string& value);

/// Where an `#include` takes its file from a macro, a source image keeps in this one the number of
/// that macro's definition.
std::string definition_marker(const std::string& name);

/// The value that a bundle has in the place of a `-D`'s that nothing uses. No driver takes it.
inline constexpr const char* unused_value = "__clpc_unused()";

/// A string literal for a `#line` or `#error` directive.
std::string directive_string(const std::string& text);

}  // namespace clpc::source
