#pragma once

#include <string>

namespace clpc::format {

/// The lines of a source image that do what `-D NAME=VALUE` does, over any earlier definition.
inline std::string define_directive(const std::string& name, const std::string& value) {
  // The blank line takes the splice if the value ends in a backslash.
  const char* end = value.find('\\') != std::string::npos ? "\n\n" : "\n";
  return "#undef " + name.substr(0, name.find('(')) + "\n#define " + name + " " + value + end;
}

/// Where an `#include` takes its file from a macro, a source image keeps in this one the number of
/// that macro's definition.
inline std::string definition_marker(const std::string& name) {
  return "__clpc_definition_of_" + name.substr(0, name.find('('));
}

}  // namespace clpc::format
