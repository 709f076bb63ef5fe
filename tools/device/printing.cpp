#include "tools/device/printing.hpp"

#include <iomanip>

#include "base/text.hpp"
#include "devices/best_target.hpp"

namespace clpc::device_tool {
namespace {

using devices::Description;
using devices::Platform;

void print_device(const Description& device, std::ostream& out) {
  const auto row = [&](const char* label, const std::string& value) {
    out << "    " << std::left << std::setw(20) << label << value << '\n';
  };
  out << "\n  Device " << device.position << "  " << device.name << '\n';
  row("type", device.type);
  row("vendor", device.vendor);
  row("driver", device.driver_version);
  row("compute units", std::to_string(device.compute_units));
  row("clock", std::to_string(device.clock_mhz) + " MHz");
  row("global memory", base::bytes_text(device.global_memory));
  row("local memory", base::bytes_text(device.limits.local_memory));
  row("largest allocation", base::bytes_text(device.max_allocation));
  row("available", device.available ? "yes" : "no");
  row("SPIR-V", device.spirv_versions.empty() ? "none" : base::join(device.spirv_versions, " "));
  row("build with", "-t native:" + device.position);
  if (const std::string target = devices::gpu_target_for(device); !target.empty()) {
    row("or, without the GPU", "-t " + target);
  }
}

}  // namespace

Json machine_json(const devices::Machine& machine) {
  Json platforms = Json::array();
  for (const Platform& platform : machine.platforms) {
    Json devices = Json::array();
    for (const Description& device : platform.devices) {
      devices.push_back(listed_json(device));
    }
    platforms.push_back({{"name", platform.name},
                         {"vendor", platform.vendor},
                         {"version", platform.version},
                         {"devices", devices},
                         {"libraries", platform.libraries},
                         {"index", platform.index}});
  }
  return {{"platforms", platforms}, {"registry", machine.registry}};
}

void print_machine(const devices::Machine& machine, std::ostream& out) {
  const char* separator = "";
  for (const Platform& platform : machine.platforms) {
    out << std::exchange(separator, "\n") << "Platform " << platform.index << "  " << platform.name
        << '\n'
        << "  vendor   " << platform.vendor << '\n'
        << "  version  " << platform.version << '\n';
    for (const Description& device : platform.devices) {
      print_device(device, out);
    }
    if (platform.devices.empty()) {
      out << "  It has no device.\n";
    }
  }
}

}  // namespace clpc::device_tool
