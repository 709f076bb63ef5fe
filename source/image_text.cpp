#include "source/image_text.hpp"

namespace clpc::source {

std::string define_directive(const std::string& name, const std::string& value) {
  // The blank line takes the splice if the value ends in a backslash.
  const char* end = value.find('\\') != std::string::npos ? "\n\n" : "\n";
  return "#undef " + name.substr(0, name.find('(')) + "\n#define " + name + " " + value + end;
}

std::string definition_marker(const std::string& name) {
  return "__clpc_definition_of_" + name.substr(0, name.find('('));
}

std::string directive_string(const std::string& text) {
  std::string literal = "\"";
  for (const char letter : text) {
    // A question mark could be part of a trigraph.
    if (letter == '"' || letter == '\\' || letter == '?') {
      literal += '\\';
    }
    literal += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
  }
  return literal + '"';
}

}  // namespace clpc::source
