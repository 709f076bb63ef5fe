// Shapes the binary that PoCL gives for a program, so that it starts sooner.
#pragma once

#include "runtime/loading/build.hpp"

namespace clpc::device_tool {

/// "16-16-1"
std::string pocl_size_name(const bundle::WorkSize& size);

/// PoCL compiles each kernel again at its first launch, for the local size, for whether the offset
/// is zero and for whether the range is small. This makes it put those forms into the binary. It
/// has one list for the whole program, which it reads once, when a binary is first asked for.
void specialise_on_pocl(const detail::Built& built, const detail::Request& request);

/// PoCL's binary is a copy of its cache folder. That holds the program's bitcode, for other local
/// sizes, with every table of the maths library linked in, and parsing those is most of each load.
/// This removes the constants that nothing uses from the bitcode in the folder, and the name of
/// the temporary file that it was compiled from.
///
/// Only PoCL's own LLVM writes what PoCL can read, so that one does the work. Nothing changes if
/// the device is not PoCL's CPU, or its LLVM is out of reach.
void trim_pocl_bitcode(const detail::LiveDevice& device, const std::string& cache_folder);

}  // namespace clpc::device_tool
