#pragma once

#include <string>
#include <vector>

namespace clpc::compiler {

struct ExpandedCommand {
  std::vector<std::string> words;
  /// Those that were read, nested ones too.
  std::vector<std::string> files;
};

/// Replaces each `@file` with the arguments in it, split as GCC does.
ExpandedCommand expand_response_files(const std::vector<std::string>& arguments);

}  // namespace clpc::compiler
