// Taking a driver's own machine code for a program.
#pragma once

#include <ostream>
#include <string>
#include <vector>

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
std::vector<format::Image> take_native_images(const std::string& program_name,
                                              const format::Variant& variant,
                                              const detail::DeviceFacts& device,
                                              const NativeSettings& settings, std::ostream& log);

}  // namespace clpc::tool
