// The third stage: each file is analysed and checked, and all audiences agree on one interface.
#pragma once

#include "compiler/pipeline/analysis.hpp"
#include "compiler/pipeline/audiences.hpp"

namespace clpc::compiler {

struct AnalysedAudience : Audience {
  /// For each file.
  std::vector<Analysis> analyses = {};
  /// For each target, what its images must ask of a device's macros.
  std::vector<std::vector<bundle::Setting>> macro_conditions = {};
};

struct AnalysedProgram {
  std::vector<AnalysedAudience> audiences;
  /// Each file's, for all audiences together.
  std::vector<Interface> file_interfaces;
  Interface interface;
};

/// Throws on errors, if audiences disagree on a signature, and unless each kernel is there once.
AnalysedProgram analyse_program(const std::vector<Audience>& audiences, std::ostream& log);

}  // namespace clpc::compiler
