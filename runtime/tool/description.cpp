#include "tool/description.hpp"

#include <iomanip>

#include "loading/gpu_matching.hpp"
#include "opencl/platforms.hpp"
#include "process/units.hpp"
#include "system/text.hpp"

namespace clpc::tool {
namespace {

using detail::DeviceFacts;

constexpr std::pair<const char*, cl_device_info> numbers[] = {
    {"compute_units", CL_DEVICE_MAX_COMPUTE_UNITS},
    {"clock_mhz", CL_DEVICE_MAX_CLOCK_FREQUENCY},
    {"address_bits", CL_DEVICE_ADDRESS_BITS},
    {"global_memory", CL_DEVICE_GLOBAL_MEM_SIZE},
    {"local_memory", CL_DEVICE_LOCAL_MEM_SIZE},
    {"max_allocation", CL_DEVICE_MAX_MEM_ALLOC_SIZE},
    {"constant_memory", CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE},
    {"max_constant_arguments", CL_DEVICE_MAX_CONSTANT_ARGS},
    {"max_argument_size", CL_DEVICE_MAX_PARAMETER_SIZE},
    {"max_work_group_size", CL_DEVICE_MAX_WORK_GROUP_SIZE},
};

Json describe_device(const DeviceFacts& facts) {
  const detail::DeviceSummary summary = summarise(facts);
  Json device{{"name", summary.name},
              {"type", summary.types},
              {"vendor", summary.vendor},
              {"version", facts.text(CL_DEVICE_VERSION)},
              {"driver_version", facts.text(CL_DRIVER_VERSION)},
              {"profile", facts.text(CL_DEVICE_PROFILE)},
              {"available", summary.available}};
  for (const auto& [key, property] : numbers) {
    device[key] = facts.number(property);
  }
  device["max_work_item_sizes"] = facts.max_work_item_sizes();
  device["opencl_version"] = facts.opencl_version();
  device["language_versions"] = facts.language_versions();
  device["spirv_versions"] = facts.spirv_versions();
  device["extensions"] = detail::split(facts.text(CL_DEVICE_EXTENSIONS));
  device["features"] = facts.features();
  if (const std::string target = detail::offline_target(facts); !target.empty()) {
    device["offline_target"] = target;
  }
  return device;
}

void print_device(const Json& device, std::ostream& out) {
  const auto text = [&](const char* key) { return device[key].get<std::string>(); };
  const auto bytes = [&](const char* key) { return process::bytes_text(device[key]); };
  const auto row = [&](const char* label, const std::string& value) {
    out << "    " << std::left << std::setw(20) << label << value << '\n';
  };
  const std::string spirv = detail::join(device["spirv_versions"], " ");
  out << "\n  Device " << text("selector") << "  " << text("name") << '\n';
  row("type", text("type"));
  row("vendor", text("vendor"));
  row("driver", text("driver_version"));
  row("compute units", device["compute_units"].dump());
  row("clock", device["clock_mhz"].dump() + " MHz");
  row("global memory", bytes("global_memory"));
  row("local memory", bytes("local_memory"));
  row("largest allocation", bytes("max_allocation"));
  row("available", device["available"] ? "yes" : "no");
  row("SPIR-V", spirv.empty() ? "none" : spirv);
  row("build with", "-t " + text("target"));
  if (device.contains("offline_target")) {
    row("or, without the GPU", "-t " + text("offline_target"));
  }
}

}  // namespace

Json describe_platforms() {
  Json platforms = Json::array();
  for (cl_platform_id id : detail::find_platforms()) {
    const auto text = [&](cl_platform_info property) {
      return detail::trimmed(detail::query_bytes(detail::api().clGetPlatformInfo, id, property));
    };
    Json platform{{"name", text(CL_PLATFORM_NAME)},
                  {"vendor", text(CL_PLATFORM_VENDOR)},
                  {"version", text(CL_PLATFORM_VERSION)},
                  {"devices", Json::array()}};
    for (cl_device_id device : detail::find_devices(id)) {
      platform["devices"].push_back(describe_device(DeviceFacts::of(device)));
    }
    platforms.push_back(std::move(platform));
  }
  return platforms;
}

void print_platforms(const Json& platforms, std::ostream& out) {
  const char* separator = "";
  for (const Json& platform : platforms) {
    out << std::exchange(separator, "\n") << "Platform " << platform["index"] << "  "
        << platform["name"].get<std::string>() << '\n'
        << "  vendor   " << platform["vendor"].get<std::string>() << '\n'
        << "  version  " << platform["version"].get<std::string>() << '\n';
    for (const Json& device : platform["devices"]) {
      print_device(device, out);
    }
    if (platform["devices"].empty()) {
      out << "  It has no device.\n";
    }
  }
}

}  // namespace clpc::tool
