#pragma once

#include <functional>

#include "compiler/frontend/frontend.hpp"

namespace clang {
class Preprocessor;
class Token;
}  // namespace clang

namespace clpc::compiler {

/// Fills in `result` while the preprocessor runs. `see_parsed` gets each token that goes to the
/// parser.
void watch_preprocessor(clang::Preprocessor& preprocessor, unsigned language_version,
                        Preprocessing& result,
                        const std::function<void(const clang::Token&)>& see_parsed = {});

}  // namespace clpc::compiler
