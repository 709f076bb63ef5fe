// One variant of a program, for those of the targets that can run it.
#pragma once

#include "compiler/pipeline/sources.hpp"

namespace clpc::compiler {

struct LeftOut {
  std::string target;
  std::string reason;
  /// False if the program itself has no kernel for that target.
  bool is_error = true;
};

struct BuiltVariant {
  bundle::Variant variant;
  /// Each kernel's name, with its doc comment.
  std::vector<bundle::Setting> comments;
  /// False if an image that may fail did.
  bool is_complete = true;
  std::vector<LeftOut> left_out = {};
};

/// Throws on errors. To lack what one of several variants needs is no error of a target's.
BuiltVariant build_variant(const Sources& sources, const Definitions& definitions, const Plan& plan,
                           std::ostream& log);

}  // namespace clpc::compiler
