// The first stage: the files are read, and refused if Clang should not spend time on them.
#pragma once

#include "compiler/pipeline/plan.hpp"
#include "compiler/source/flatten.hpp"

namespace clpc::compiler {

struct Sources {
  std::string name;
  /// The files that are linked, which have the same options and snapshot.
  std::vector<Input> inputs;
  /// Each as one text, without the definitions of any variant or vendor.
  std::vector<FlatSource> texts = {};
};

/// Throws on files that are too large, too deeply or too often included, or UTF-16.
Sources read_sources(std::string name, std::vector<Input> inputs, const Plan& plan);

}  // namespace clpc::compiler
