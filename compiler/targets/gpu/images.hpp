// What the GPU targets share outside LLVM.
#pragma once

#include "process/child.hpp"
#include "targets/target.hpp"

namespace clpc::compiler::gpu {

/// Machine code that was compiled in the job's environment, for a device that meets `architecture`.
format::Image make_image(const Job& job, std::string name, format::Setting architecture,
                         std::string bytes);

/// The first of the paths that exists; empty if none does.
std::string first_existing(const std::vector<std::string>& paths);

/// Changes when any of the files is replaced. Empty paths are allowed.
std::string files_identity(const std::vector<std::string>& paths);

}  // namespace clpc::compiler::gpu
