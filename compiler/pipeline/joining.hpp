// Each of a group's files becomes one text, which Clang has confirmed.
#pragma once

#include "compiler/pipeline/interfaces.hpp"

namespace clpc::compiler {

struct JoinedFiles {
  /// All start with the same definitions.
  std::vector<FlatSource> texts;
  /// Those that the texts were made with, which lack the values of unused definitions.
  SourceOptions options;
};

/// Throws, after an error that names the line, if no text can be found that means what a file does.
JoinedFiles join_files(const AnalysedGroup& group, std::ostream& log);

}  // namespace clpc::compiler
