// Several files as one text. Every image is made from that text, so none needs a driver's linker.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "compiler/frontend/frontend.hpp"

namespace clpc::compiler {

/// One file, flattened. All start with the same definitions.
struct LinkedFile {
  std::string text;
  /// What only the source image ends the file with.
  std::string checks;
  /// Those in which it is known to compile. The first is a target's.
  std::vector<Environment> environments;
};

struct Linked {
  /// For the front end.
  Input input;
  /// For drivers.
  std::string source;
};

/// Each file keeps its macros, pragmas, types and `static` names to itself. `first` is the first
/// file. Reports what C's linker would, and throws.
Linked link(const Input& first, const std::vector<LinkedFile>& files, std::ostream& log);

}  // namespace clpc::compiler
