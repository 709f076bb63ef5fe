// The two files of `-emit-gcl`: a block for each kernel.
#pragma once

#include <string>

#include "bundle/contents.hpp"

namespace clpc::openclc {

struct BlockFiles {
  std::string header;
  /// Has the bundle, and needs no other generated file.
  std::string source;
};

/// Throws if a kernel has a parameter that a block cannot pass.
BlockFiles block_files(const bundle::Contents& contents);

}  // namespace clpc::openclc
