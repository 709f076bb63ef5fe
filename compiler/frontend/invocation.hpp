// Setting Clang up. Only the front end's own files include this.
#pragma once

#include "compiler/frontend/frontend.hpp"

namespace clang {
class FrontendAction;
}

namespace clpc::compiler {

/// Runs the action, with further options for `clang -cc1`. False if there were errors.
bool run_clang(clang::FrontendAction& action, const Input& input, const Environment& environment,
               const std::vector<std::string>& further_options, std::ostream& log);

/// The same, for an action that makes LLVM IR, on which no pass then runs. It shows no warnings.
bool run_code_generator(clang::FrontendAction& action, Input input, const Environment& environment,
                        const std::vector<std::string>& further_options, std::ostream& log);

}  // namespace clpc::compiler
