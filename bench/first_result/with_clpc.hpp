// The samples, through clpc.
#pragma once

#include <string>

#include "clpc/bundle.hpp"

namespace clpc::bench {

inline constexpr const char* sample_names[] = {"square", "matmul", "reduce", "blur"};

/// With no machine code in it.
Bundle bundle_of(const std::string& sample);

/// The seconds from creating the program to its result, which is then checked. The bundle is in
/// memory, as a header has it.
double time_with_clpc(const std::string& sample, const std::string& bundle,
                      const std::string& image);

}  // namespace clpc::bench
