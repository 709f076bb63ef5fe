// Choosing devices by a selector such as `gpu+vendor=amd`. Works on plain data, so that it serves
// for devices that another process found.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clpc::detail {

struct DeviceSummary {
  std::size_t platform_index = 0;
  std::size_t device_index = 0;
  /// Of `cpu`, `gpu`, `accelerator` and `custom`, separated by spaces. Simulators claim several.
  std::string types;
  std::string name;
  std::string vendor;
  std::string platform_name;
  std::string platform_vendor;
  std::uint64_t compute_units = 0;
  bool available = true;
};

class Selector {
 public:
  /// An empty text selects every device. Throws on a malformed one.
  explicit Selector(std::string text);

  /// Indexes of the available devices that match: GPUs first, then by compute units, then in order.
  std::vector<std::size_t> rank(const std::vector<DeviceSummary>& devices) const;

  /// As `rank`, but if nothing matches it throws, and lists what there is.
  std::vector<std::size_t> require(const std::vector<DeviceSummary>& devices) const;

 private:
  struct Condition {
    std::string key;
    std::string value;
  };

  static bool holds(const Condition& condition, const DeviceSummary& device);

  std::string text_;
  std::vector<Condition> conditions_;
};

}  // namespace clpc::detail
