// NVIDIA's assembler, which turns PTX into a cubin. The OpenCL driver takes cubins, though NVIDIA
// does not document it, and loads them some 100 times faster than PTX, which it has to compile.
#pragma once

#include <string>

#include "base/process/child.hpp"
#include "bundle/contents.hpp"

namespace clpc::devices {

/// `named` if that is given; else on `PATH` or under `CUDA_PATH`; empty if there is none.
std::string find_ptxas(const std::string& named);

/// The driver's own PTX, as ptxas needs it. It ends in NUL bytes, and it declares `vprintf` without
/// `.extern`, which gives a cubin that crashes the driver.
std::string prepared_for_ptxas(const std::string& ptx);

struct Cubin {
  std::string bytes;
  std::vector<bundle::KernelUsage> usage;
  /// What ptxas printed.
  std::string report;
};

/// `options` are the program's OpenCL build options, and `own_options` are ptxas'. Throws with
/// ptxas' messages.
Cubin assemble(const std::string& ptxas, const std::string& ptx, const std::string& architecture,
               const std::string& options, process::TimeLimit limit,
               const std::vector<std::string>& own_options = {});

}  // namespace clpc::devices
