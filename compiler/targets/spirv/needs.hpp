#pragma once

#include <set>

#include "compiler/targets/spirv/binary/module.hpp"

namespace clpc::compiler::spirv {

/// The optional parts of OpenCL that the module uses, as values of the `needs` condition.
std::set<std::string> needs_of(const Module& module);

}  // namespace clpc::compiler::spirv
