// What the GPU targets share outside LLVM.
#pragma once

#include "compiler/backend/target.hpp"

namespace clpc::compiler::gpu {

/// Machine code that was compiled in the job's environment, for a device that meets `architecture`.
bundle::Image make_image(const Job& job, std::string name, bundle::Setting architecture,
                         std::string bytes);

/// For one of LLVM's GPU back ends.
Environment environment_for(const devices::Description& device, std::string triple);

/// A shipped profile, under a target's name.
devices::Description profile_named(const std::string& profile, std::string name);

/// In work-items, of those that a GPU can run. Zero if the kernel requires a size or has none.
std::size_t largest_declared_size(const bundle::Kernel& kernel);

}  // namespace clpc::compiler::gpu
