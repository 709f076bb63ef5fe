#pragma once

#include "bundle/contents.hpp"

namespace clpc::compiler {

struct BuiltProgram {
  bundle::Contents contents;
  /// Every file that went into it, the inputs first.
  std::vector<std::string> dependencies;
  /// The same files would give the same again. That is not so if an image could not be built, which
  /// may have been for lack of memory.
  bool repeatable = true;
  /// Each kernel's name, with its doc comment.
  std::vector<bundle::Setting> comments = {};
};

}  // namespace clpc::compiler
