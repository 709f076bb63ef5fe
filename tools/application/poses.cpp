#include "tools/application/poses.hpp"

#include <algorithm>
#include <set>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/packing.hpp"
#include "base/process/shared_file.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"
#include "devices/best_target.hpp"
#include "devices/json/device_json.hpp"
#include "layer/events/events.hpp"

namespace clpc::tools {
namespace {

using devices::Description;
using devices::Json;

constexpr std::uint64_t max_listing_size = std::uint64_t{1} << 20;

struct KnownDevice {
  std::string_view name;
  std::string_view json;
};

/// The files of devices/known.
constexpr KnownDevice known_devices[] = {
#include "known_devices.inc"
};

/// Hardly any application gets to a build without these.
constexpr const char* needed_answers =
    "CL_PLATFORM_NAME CL_PLATFORM_VENDOR CL_PLATFORM_VERSION CL_DEVICE_NAME CL_DEVICE_TYPE "
    "CL_DEVICE_VENDOR CL_DEVICE_VENDOR_ID CL_DEVICE_VERSION CL_DRIVER_VERSION CL_DEVICE_EXTENSIONS "
    "CL_DEVICE_OPENCL_C_VERSION CL_DEVICE_AVAILABLE CL_DEVICE_COMPILER_AVAILABLE "
    "CL_DEVICE_ADDRESS_BITS CL_DEVICE_MAX_COMPUTE_UNITS CL_DEVICE_MAX_WORK_GROUP_SIZE "
    "CL_DEVICE_MAX_WORK_ITEM_SIZES CL_DEVICE_GLOBAL_MEM_SIZE CL_DEVICE_MAX_MEM_ALLOC_SIZE "
    "CL_DEVICE_LOCAL_MEM_SIZE";

/// Only its answers count, since they are what the application is given.
Description pose_of(const Json& device) {
  if (!device.contains("answers")) {
    throw Error{"it lacks 'answers'; make it again with 'clpc devices --json'"};
  }
  for (const std::string& name : base::split(needed_answers)) {
    if (!device["answers"].contains(name)) {
      throw Error{"its 'answers' lack " + name};
    }
  }
  return devices::read_device(
      {{"answers", device["answers"]}, {"known_target", device.value("known_target", "")}});
}

std::vector<Description> poses_in(const Json& root) {
  std::vector<Description> all;
  for (const Json& platform : root.value("platforms", Json::array())) {
    std::ranges::transform(platform.at("devices"), std::back_inserter(all), pose_of);
  }
  if (all.empty()) {
    all.push_back(pose_of(root));
  }
  if (std::ranges::any_of(all, &Description::is_gpu)) {
    std::erase_if(all, std::not_fn(&Description::is_gpu));
  }
  return all;
}

std::vector<Description> poses_named(const std::string& name) {
  const auto* known = std::ranges::find(known_devices, base::lower_case(name), &KnownDevice::name);
  if (known != std::end(known_devices)) {
    return poses_in(devices::parse_json(known->json));
  }
  if (!base::contains(name, ".") && !base::contains(name, "/")) {
    throw base::setup_failure("unknown device '" + name +
                              "'; give a .json file, or a name from 'clpc devices --known'");
  }
  const base::InputFile file{name};
  try {
    if (file.size() > max_listing_size) {
      throw Error{"it is larger than the limit of 1 MiB"};
    }
    return poses_in(devices::parse_json(file.read(0, file.size())));
  } catch (const std::exception& error) {
    throw base::setup_failure("cannot pose as '" + name + "': " + error.what());
  }
}

}  // namespace

std::vector<Description> find_poses(const std::vector<std::string>& names) {
  std::vector<Description> poses;
  std::set<std::string> seen;
  for (const std::string& name : names) {
    for (Description& device : poses_named(name)) {
      if (seen.insert(base::pack(device)).second) {
        poses.push_back(std::move(device));
      }
    }
  }
  return poses;
}

int run_as_each(const std::vector<Description>& poses, std::ostream& log,
                const std::function<int()>& run) {
  int first_failure = poses.empty() ? run() : 0;
  for (const Description& device : poses) {
    log << "clpc: running as '" << device.name << "'\n";
    const auto file = process::SharedFile::in_memory(base::pack(device));
    base::set_environment(layer::variable::pose, file.path());
    const int status = run();
    if (first_failure == 0) {
      first_failure = status;
    }
  }
  return first_failure;
}

std::string describe_known_devices(bool as_json) {
  Json all = Json::object();
  std::string text;
  for (const auto& [name, json] : known_devices) {
    const Json& stored = all[std::string{name}] = devices::parse_json(json);
    const Description device = pose_of(stored);
    const std::string indent(8, ' ');
    text += (std::string{name} + indent).substr(0, indent.size()) + device.name + ", for -t " +
            gpu_target_for(device) + "\n" + indent + stored.at("measured").get<std::string>() +
            "\n";
  }
  return as_json ? devices::json_text(all) + "\n" : text;
}

}  // namespace clpc::tools
