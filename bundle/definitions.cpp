#include "bundle/definitions.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "clpc/error.hpp"

namespace clpc::bundle {

Setting checked_definition(const std::string& name, const std::string& value) {
  if (!base::is_identifier(name.substr(0, name.find('('))) ||
      name.find_first_of("\r\n") != std::string::npos) {
    throw Error{"cannot define '" + name + "': it is not a macro's name"};
  }
  if (value.find_first_of(std::string{"\r\n\0", 3}) != std::string::npos) {
    throw Error{"cannot define '" + name + "': its value is not one line of text"};
  }
  return {name, value};
}

Setting parse_definition(const std::string& text) {
  const std::size_t equals = text.find('=');
  return checked_definition(text.substr(0, equals),
                            equals == std::string::npos ? "1" : text.substr(equals + 1));
}

std::string definitions_text(const Definitions& definitions) {
  std::string text;
  for (const Setting& definition : definitions) {
    text += (text.empty() ? "" : " ") + definition.name + "=" + definition.value;
  }
  return text;
}

Definitions own_definitions(const Variant& variant, const Contents& contents) {
  Definitions own;
  for (const Setting& definition : variant.definitions) {
    if (std::any_of(contents.variants.begin(), contents.variants.end(), [&](const Variant& other) {
          return std::count(other.definitions.begin(), other.definitions.end(), definition) == 0;
        })) {
      own.push_back(definition);
    }
  }
  return own;
}

}  // namespace clpc::bundle
