// What AMD's and Intel's binaries say of their kernels.
#pragma once

#include <string>
#include <vector>

#include "bundle/contents.hpp"

namespace clpc::compiler::gpu {

/// Each throws unless the binary has every kernel that the variant is sure of, each with as many
/// parameters as its launcher passes.
std::vector<bundle::KernelUsage> read_code_object(const std::string& bytes,
                                                  const bundle::Variant& variant);
std::vector<bundle::KernelUsage> read_zebin(const std::string& bytes,
                                            const bundle::Variant& variant);

/// ROCm up to 6.0 gives a kernel no parameters if it has `hidden_dynamic_lds_size`, which LLVM
/// lists for `local` pointers though the code never reads it. In this unlinked object it becomes
/// padding.
std::string without_local_size_parameter(const std::string& object);

}  // namespace clpc::compiler::gpu
