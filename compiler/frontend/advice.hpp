// What to do about those of Clang's errors that do not say.
#pragma once

#include <string>

namespace clang {
class Diagnostic;
}

namespace clpc::compiler {

/// Empty for most.
std::string advice_on(const clang::Diagnostic& diagnostic);

}  // namespace clpc::compiler
