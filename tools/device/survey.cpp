#include "tools/device/survey.hpp"

#include <algorithm>

#include "base/library.hpp"
#include "base/packing.hpp"
#include "base/paths.hpp"
#include "base/process/installed.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"
#include "devices/json/device_json.hpp"
#include "runtime/opencl/platforms.hpp"

namespace clpc::device_tool {
namespace {

namespace fs = std::filesystem;

struct Driver {
  /// Empty for "all that the ICD loader finds".
  std::string icd_file;
  std::string vendors;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.icd_file, self.vendors);
  }
};

using Platforms = std::vector<devices::Platform>;

struct FoundPlatform {
  devices::Platform description;
  DeviceAddress address;
};

std::string icd_folder() {
  std::string folder = "/etc/OpenCL/vendors";
  for (const char* variable : {"OPENCL_VENDOR_PATH", "OCL_ICD_VENDORS"}) {
    if (!base::environment(variable).empty()) {
      folder = base::environment(variable);
    }
  }
  return folder;
}

/// Empty where drivers are not registered by files in a folder, and so cannot be told apart.
std::vector<std::string> find_icd_files() {
  std::vector<std::string> files;
  std::error_code ignored;
  if (base::system::has_icd_files && base::environment("OCL_ICD_FILENAMES").empty()) {
    for (const auto& entry : fs::directory_iterator{base::native_path(icd_folder()), ignored}) {
      if (entry.path().extension() == ".icd") {
        files.push_back(base::absolute_path(base::path_text(entry.path())));
      }
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::vector<Driver> separate_drivers(const process::ScratchFolder& scratch) {
  std::vector<Driver> drivers;
  for (const std::string& file : find_icd_files()) {
    const std::string folder = scratch / std::to_string(drivers.size());
    fs::create_directory(base::native_path(folder));
    base::link_file(file, folder + file.substr(file.rfind('/')));
    drivers.push_back({file, folder});
  }
  return drivers.empty() ? std::vector<Driver>(1) : drivers;
}

void use_vendors(const std::string& folder) {
  if (!folder.empty()) {
    // Older builds of Khronos' loader need the closing slash.
    base::set_environment("OCL_ICD_VENDORS", folder + "/");
  }
}

std::vector<std::string> registry_paths() {
  std::vector<std::string> paths = find_icd_files();
  if (base::system::has_icd_files && base::exists(icd_folder())) {
    paths.insert(paths.begin(), base::absolute_path(icd_folder()));
  }
  return paths;
}

devices::Platform describe_platform(cl_platform_id id) {
  devices::Platform platform;
  platform.name = detail::platform_text(id, CL_PLATFORM_NAME);
  platform.vendor = detail::platform_text(id, CL_PLATFORM_VENDOR);
  platform.version = detail::platform_text(id, CL_PLATFORM_VERSION);
  for (cl_device_id each : detail::find_devices(id)) {
    platform.devices.push_back(devices::describe_fully(detail::LiveDevice::of(each).asker()));
  }
  return platform;
}

/// Gives packed `Platforms`.
std::string describe_driver(std::ostream& /*log*/, const Driver& driver) {
  use_vendors(driver.vendors);
  Platforms platforms;
  for (cl_platform_id id : detail::find_platforms()) {
    platforms.push_back(describe_platform(id));
  }
  for (devices::Platform& platform : platforms) {
    platform.libraries = process::loaded_libraries();
  }
  if (platforms.empty() && !driver.icd_file.empty()) {
    // The ICD loader keeps the reason to itself.
    std::string reason;
    if (base::open_library(base::trimmed(base::read_file(driver.icd_file)), reason) == nullptr) {
      throw base::kernel_failure(reason);
    }
  }
  return base::pack(platforms);
}

std::string reason_of(const process::Outcome& outcome) {
  return outcome.accident.empty() ? outcome.result : "it " + outcome.accident;
}

/// Puts first, in their order, the platforms that one process sees together.
void sort_as_seen(std::vector<FoundPlatform>& platforms, const Platforms& together,
                  std::ostream& log) {
  auto next = platforms.begin();
  for (const devices::Platform& seen : together) {
    const auto found = std::find_if(next, platforms.end(), [&](const FoundPlatform& platform) {
      return platform.description.name == seen.name && platform.description.version == seen.version;
    });
    if (found != platforms.end()) {
      std::rotate(next, found, found + 1);
      ++next;
    }
  }
  for (; next != platforms.end(); ++next) {
    base::warn(log, "the platform \"" + next->description.version +
                        "\" starts alone, but not in one process with the other drivers");
  }
}

}  // namespace

const detail::LiveDevice& DeviceAddress::open() const {
  use_vendors(vendors);
  const std::vector<cl_platform_id> platforms = detail::find_platforms();
  const std::vector<cl_device_id> devices = platform < platforms.size()
                                                ? detail::find_devices(platforms[platform])
                                                : std::vector<cl_device_id>{};
  if (device >= devices.size()) {
    throw base::setup_failure("the device has gone");
  }
  return detail::LiveDevice::of(devices[device]);
}

Survey::Survey(std::chrono::seconds time_limit, std::ostream& log) {
  const std::vector<Driver> drivers = separate_drivers(scratch_);
  std::vector<process::Outcome> outcomes(drivers.size());
  process::Pool{drivers.size(), time_limit}.run(
      drivers.size(),
      [&](std::size_t task) { return process::job<describe_driver>(drivers[task]); },
      [&](std::size_t task, process::Outcome outcome) { outcomes[task] = std::move(outcome); });

  std::vector<FoundPlatform> found;
  std::size_t started = 0;
  for (std::size_t i = 0; i < drivers.size(); ++i) {
    const Driver& driver = drivers[i];
    const process::Outcome& outcome = outcomes[i];
    if (outcome.succeeded() && base::unpack<Platforms>(outcome.result).empty()) {
      if (!driver.icd_file.empty()) {
        log << "clpc: note: the driver '" << driver.icd_file << "' has no device on this machine\n";
      }
    } else if (outcome.succeeded()) {
      ++started;
      std::size_t index = 0;
      for (const devices::Platform& platform : base::unpack<Platforms>(outcome.result)) {
        found.push_back({platform, {driver.vendors, index++}});
      }
    } else if (driver.icd_file.empty() || (outcome.accident.empty() && outcome.exit_code != 1)) {
      throw base::setup_failure(outcome.accident.empty() ? outcome.result
                                                         : "an OpenCL driver " + outcome.accident);
    } else {
      base::warn(log, "the driver '" + driver.icd_file + "' cannot start: " + reason_of(outcome));
    }
  }
  if (found.empty()) {
    throw base::setup_failure(std::string{"no OpenCL driver was found.\n"} +
                              devices::install_advice);
  }

  if (started > 1) {
    const process::Outcome together =
        process::Child{process::job<describe_driver>(Driver{})}.wait(time_limit);
    if (together.succeeded()) {
      sort_as_seen(found, base::unpack<Platforms>(together.result), log);
    } else {
      base::warn(log, "a program that loads all drivers cannot start: " + reason_of(together));
    }
  }
  machine_.registry = registry_paths();
  for (FoundPlatform& platform : found) {
    add_platform(std::move(platform.description), platform.address);
  }
}

void Survey::add_platform(devices::Platform platform, const DeviceAddress& address) {
  platform.index = machine_.platforms.size();
  std::size_t index = 0;
  for (devices::Description& device : platform.devices) {
    device.position = std::to_string(platform.index) + ":" + std::to_string(index);
    devices_.push_back(device);
    addresses_.push_back({address.vendors, address.platform, index++, platform.index});
  }
  machine_.platforms.push_back(std::move(platform));
}

}  // namespace clpc::device_tool
