// The end of a source image: declarations that fail to compile unless the driver's kernels and
// structs are those that the host's launchers were made for.
#pragma once

#include <map>
#include <set>
#include <string>

#include "interface/interface.hpp"

namespace clpc::compiler {

/// What is known of how a kernel depends on the device.
struct KernelDependence {
  /// A preprocessor expression that holds where an optional kernel does not exist.
  std::string absent_if;
  /// Names a parameter that is known to vary, for the message.
  std::string varying;
};

/// `macros` are the program's own, which must not rewrite the checks. `file` counts the files of
/// a linked program from 0.
std::string layout_checks(const Interface& interface,
                          const std::map<std::string, KernelDependence>& dependences,
                          const std::set<std::string>& macros, std::size_t file);

}  // namespace clpc::compiler
