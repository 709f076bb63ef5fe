#pragma once

#include "compiler/frontend/frontend.hpp"

namespace clang {
class Preprocessor;
}

namespace clpc::compiler {

/// Fills in `result` while the preprocessor runs.
void watch_preprocessor(clang::Preprocessor& preprocessor, unsigned language_version,
                        Preprocessing& result);

}  // namespace clpc::compiler
