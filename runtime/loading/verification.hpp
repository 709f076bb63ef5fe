// Under `clpc replay --verify`, the layer compares launches from a bundle's image with its source.
#pragma once

#include "runtime/loading/build.hpp"

namespace clpc::detail {

/// The layer's function. `from_image` is a second program of the image that `loaded` was made of.
/// Both others are null if the source cannot be built.
using VerifyProgram = void (*)(const char* name, cl_program loaded, cl_program from_source,
                               cl_program from_image);
inline constexpr const char* verify_program_name = "clVerifyProgramCLPC";

/// Does nothing unless the layer is there, and verifies.
void offer_for_verifying(const std::string& name, cl_program loaded, const bundle::Image& image,
                         const Request& request);

}  // namespace clpc::detail
