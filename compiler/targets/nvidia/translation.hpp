#pragma once

#include "compiler/backend/gpu/compilation.hpp"
#include "compiler/targets/nvidia/toolkit.hpp"

namespace clpc::compiler::nvidia {

struct Ptx {
  std::string text;
  /// The program has `asm`, which may need a later version than the text names.
  bool has_asm;
};

/// The step of `translate` that gives maths and conversions their bodies, or leaves them to a
/// library.
void define_arithmetic(gpu::Compilation& compilation, bool has_libdevice);

/// The program as PTX that follows the conventions of NVIDIA's OpenCL driver. Reports each built-in
/// that it cannot compile at its line, and then throws.
Ptx translate(const Job& job, const Architecture& architecture, const Toolkit& toolkit,
              std::ostream& log);

}  // namespace clpc::compiler::nvidia
