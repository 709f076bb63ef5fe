// What a survey takes from Clang's diagnostics and preprocessor.
#pragma once

#include <memory>

#include "compiler/checks/syntax/survey.hpp"

namespace clang {
class DiagnosticsEngine;
class Preprocessor;
class SourceLocation;
class SourceManager;
}  // namespace clang

namespace clpc::compiler::checks {

/// Within a macro, that is where the macro is used. `#line` directives are not followed. A place in
/// no file of the user's has the line 0.
Location locate(const clang::SourceManager& sources, clang::SourceLocation place);

/// The user's files that were read, in that order.
void list_files(const clang::SourceManager& sources, std::vector<std::string>& files);

/// From now on the diagnostics become the survey's errors and warnings. One without a place is
/// about `main_file`.
void collect_diagnostics(clang::DiagnosticsEngine& diagnostics, const std::string& main_file,
                         Survey& survey);

/// The result must live while the preprocessor runs.
std::shared_ptr<void> collect_suppressions(clang::Preprocessor& preprocessor,
                                           std::vector<Suppression>& suppressions);

/// Makes the macros seem undefined to the program's own directives, and only to those. Clang
/// declares an extension's built-ins only while its macro is defined.
void hide_from_conditions(clang::Preprocessor& preprocessor,
                          const std::vector<std::string>& macros);

}  // namespace clpc::compiler::checks
