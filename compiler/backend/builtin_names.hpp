// What only a built-in function's mangled name tells: LLVM's types have no sign, and its pointers
// no element.
#pragma once

#include <string>
#include <vector>

namespace llvm {
class Function;
}

namespace clpc::compiler {

/// A parameter's type, or what it points to.
struct ParameterType {
  /// "unsigned int", "ocl_image2d_ro". For a vector, its elements'.
  std::string name;
  unsigned width = 1;
  /// Zero unless it is a number.
  unsigned bits = 0;
  bool is_float = false;
  bool is_signed = false;
  bool is_atomic = false;
};

/// The name that the source has for the function: "sin" for "_Z3sinf".
std::string source_name(const llvm::Function& function);

/// Empty if the name is not mangled.
std::vector<ParameterType> source_parameters(const llvm::Function& function);

}  // namespace clpc::compiler
