// Much code compiles only where a device has some extension, and Clang's errors do not say which.
#pragma once

#include "compiler/frontend/frontend.hpp"

namespace clpc::compiler {

struct Remedy {
  /// Extensions, features, and macros that only some drivers' compilers predefine.
  std::vector<std::string> names;
  /// One of them needs OpenCL C 3.0, and the program is in an older version.
  bool needs_version_3 = false;

  void apply_to(Input& input, Environment& environment) const;
  /// "-cl-std=CL3.0 -cl-ext=+cl_khr_fp16". A driver's macro is a `-D`.
  std::string as_options() const;
};

/// A least set with which the program compiles. Nothing if none was found, as for a typo.
std::optional<Remedy> find_remedy(const Input& input, const Environment& environment);

/// The extensions and features that Clang knows, without its own.
std::vector<std::string> known_extensions();

}  // namespace clpc::compiler
