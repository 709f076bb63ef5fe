// Taking a driver's own machine code for a program.
#pragma once

#include <ostream>
#include <string>

#include "format/contents.hpp"
#include "opencl/device_facts.hpp"

namespace clpc::tool {

struct NativeSettings {
  /// Empty if there is none.
  std::string ptxas;
  /// Show the driver's log even if it has no warning.
  bool verbose = false;
  bool warnings = true;
};

/// Builds the variant's source, or else its SPIR-V, on the device. Throws with the driver's log.
/// `POCL_CACHE_DIR` must name an empty folder that is there for this alone.
format::Image take_native_image(const std::string& program_name, const format::Variant& variant,
                                const detail::DeviceFacts& device, const NativeSettings& settings,
                                std::ostream& log);

/// Assembles the device's PTX, and checks that its driver loads the result.
format::Image assemble_cubin(const format::Variant& variant, const format::Image& ptx,
                             const detail::DeviceFacts& device, const std::string& ptxas);

}  // namespace clpc::tool
