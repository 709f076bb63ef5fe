// The maths functions that CUDA's libdevice has, or that follow from one of them in a few steps.
// They are several times faster than libclc's.
#pragma once

#include "compiler/targets/nvidia/builtins/body.hpp"

namespace clpc::compiler::nvidia {

/// One element of the result. Null if libdevice cannot give it within OpenCL's bounds.
llvm::Value* from_libdevice(Body& body, const std::string& name, const Values& operands);

}  // namespace clpc::compiler::nvidia
