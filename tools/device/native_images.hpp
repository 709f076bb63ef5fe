// Taking a driver's own machine code for a program.
#pragma once

#include <ostream>
#include <string>

#include "bundle/contents.hpp"
#include "runtime/opencl/live_device.hpp"

namespace clpc::device_tool {

struct NativeSettings {
  /// Empty if there is none.
  std::string ptxas;
  /// Show the driver's log even if it has no warning.
  bool verbose = false;
  bool warnings = true;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.ptxas, self.verbose, self.warnings);
  }
};

/// Of a program that the device has built. `options` are for loading it.
bundle::Image native_image_of(cl_program program, const detail::LiveDevice& device,
                              std::string options);

/// Builds the variant's source, or else its SPIR-V, on the device. Throws with the driver's log.
/// `POCL_CACHE_DIR` must name an empty folder that is there for this alone.
bundle::Image take_native_image(const std::string& program_name, const bundle::Variant& variant,
                                const detail::LiveDevice& device, const NativeSettings& settings,
                                std::ostream& log);

/// Assembles the device's PTX, and checks that its driver loads the result.
bundle::Image assemble_cubin(const bundle::Variant& variant, const bundle::Image& ptx,
                             const detail::LiveDevice& device, const std::string& ptxas);

}  // namespace clpc::device_tool
