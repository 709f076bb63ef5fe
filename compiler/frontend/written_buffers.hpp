#pragma once

#include <set>

namespace clang {
class FunctionDecl;
class ParmVarDecl;
}  // namespace clang

namespace clpc::compiler {

using ParameterSet = std::set<const clang::ParmVarDecl*>;

/// The parameters through which the kernel, or a function of its file, writes. A launch is refused
/// on this, so a write counts only if it is plain which buffer it goes to.
ParameterSet find_written_buffers(const clang::FunctionDecl& kernel);

}  // namespace clpc::compiler
