// The fourth stage: each group's files become one text.
#pragma once

#include "compiler/pipeline/interfaces.hpp"

namespace clpc::compiler {

struct LinkedGroup {
  const AnalysedGroup& group;
  /// The whole program, for the front end.
  Input program;
  /// The source image.
  std::string source;
};

struct LinkedProgram {
  std::vector<LinkedGroup> groups;
  Interface interface;
  /// Without the values of the definitions that no group uses.
  SourceOptions options;
  /// Of the files' text, and the same wherever they are.
  std::string digests;
};

/// The result refers to `analysed`.
LinkedProgram link_program(const AnalysedProgram& analysed, std::ostream& log);

}  // namespace clpc::compiler
