#pragma once

#include "interface/interface.hpp"

namespace clang {
class ASTContext;
}

namespace clpc::compiler {

/// The kernels that the translation unit defines. What cannot be shared with the host is reported
/// through Clang's diagnostics.
Interface read_signatures(clang::ASTContext& context);

}  // namespace clpc::compiler
