#pragma once

#include <string>
#include <utility>

#include "clpc/device.hpp"
#include "clpc/handle.hpp"

CLPC_BEGIN_HEADER

namespace clpc {

/// A folder that `clpc record` and `clpc precompile` have filled, for a program that puts its
/// source together while it runs. Any number of threads may build from one.
class Recording {
 public:
  /// The folder need not exist.
  explicit Recording(std::string folder) : folder_{std::move(folder)} {}

  /// What `clCreateProgramWithSource` and `clBuildProgram` would give: from the folder's machine
  /// code, else from this machine's cache, else from the driver's compiler. The program is yours to
  /// release. Throws with the driver's log.
  cl_program build(ContextView context, DeviceView device, const std::string& source,
                   const std::string& options = {}) const;

 private:
  std::string folder_;
};

}  // namespace clpc

CLPC_END_HEADER
