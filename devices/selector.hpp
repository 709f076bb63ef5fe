// Choosing devices by a selector such as `gpu+vendor=amd`. Works on plain data, so that it serves
// for devices that another process found.
#pragma once

#include <string>
#include <vector>

#include "devices/description.hpp"

namespace clpc::devices {

/// What to tell someone whose machine has no driver.
inline constexpr const char* install_advice =
    "Install your GPU vendor's OpenCL driver or, to run on the CPU, PoCL.\n"
    "On Debian and Ubuntu: apt install ocl-icd-libopencl1 pocl-opencl-icd";

class Selector {
 public:
  /// An empty text selects every device. Throws on a malformed one.
  explicit Selector(std::string text);

  /// Indexes of the available devices that match: GPUs first, then by compute units, then in order.
  std::vector<std::size_t> rank(const std::vector<Description>& devices) const;

  /// As `rank`, but if nothing matches it throws, and lists what there is.
  std::vector<std::size_t> require(const std::vector<Description>& devices) const;

 private:
  struct Condition {
    std::string key;
    std::string value;
  };

  static bool holds(const Condition& condition, const Description& device);

  std::string text_;
  std::vector<Condition> conditions_;
};

}  // namespace clpc::devices
