// Which build options can be recorded, and where their paths are.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bundle/option_words.hpp"

namespace clpc::recording {

/// Throws, with the reason, if an option may name a file in a way that is not followed, or if
/// drivers may split the text into other words.
std::vector<bundle::BuildOption> read_options(const std::string& text);

/// A folder's name in the options.
struct NamedFolder {
  /// The macro whose value starts with it. Empty for `-I`.
  std::string macro;
  std::string path;
  /// Where the path is in the text of the options.
  std::size_t offset = 0;
  std::string stand_in = {};
};

/// Those of `-I`, and those that a macro's value may be. `is_folder` tells whether a whole value is
/// one, or only the part before its last slash.
std::vector<NamedFolder> folders_in(const std::string& text,
                                    const std::function<bool(const std::string&)>& is_folder);

/// Gives each its stand-in, and puts that in its place in the text.
std::string with_stand_ins(std::string text, std::vector<NamedFolder>& folders);

/// The macros as directives. Where drivers differ in taking off quotes, it has both definitions.
std::string definitions_in(const std::string& text);

}  // namespace clpc::recording
