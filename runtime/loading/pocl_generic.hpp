// For a local size that its binary lacks, PoCL compiles the kernel again, from the binary's
// bitcode. Given no bitcode, it runs the binary's generic code, which takes any size and is
// somewhat slower.
#pragma once

#include "runtime/loading/load.hpp"

namespace clpc::detail {

/// The kernel, from a program of its own that has nothing but its generic code. Null if the binary
/// has none, may have program-scope variables, which must exist only once, or is of an unknown
/// version.
Handle<cl_kernel> generic_kernel_on_pocl(const Loaded& loaded, const std::string& name,
                                         cl_context context, const LiveDevice& device);

}  // namespace clpc::detail
