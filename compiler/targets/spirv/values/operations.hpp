#pragma once

#include "compiler/targets/spirv/values/builder.hpp"

namespace llvm {
class Operator;
}

namespace clpc::compiler::spirv {

/// Writes an instruction or a constant expression that only computes a value. Throws on any other.
Value write_operation(Builder& builder, const llvm::Operator& operation);

}  // namespace clpc::compiler::spirv
