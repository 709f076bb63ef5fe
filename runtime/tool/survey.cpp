#include "tool/survey.hpp"

#include <dlfcn.h>
#ifdef __ELF__
#include <link.h>
#endif

#include <algorithm>
#include <filesystem>
#include <list>
#include <set>

#include "opencl/platforms.hpp"
#include "system/text.hpp"

namespace clpc::tool {
namespace {

namespace fs = std::filesystem;

struct Driver {
  /// Empty for "all that the ICD loader finds".
  fs::path icd_file;
  std::string vendors;
};

struct Platform {
  Json description;
  DeviceAddress address;
};

std::string icd_folder() {
  std::string folder = "/etc/OpenCL/vendors";
  for (const char* variable : {"OPENCL_VENDOR_PATH", "OCL_ICD_VENDORS"}) {
    if (!detail::environment(variable).empty()) {
      folder = detail::environment(variable);
    }
  }
  return folder;
}

/// Empty where drivers are not registered by files in a folder, and so cannot be told apart.
std::vector<fs::path> find_icd_files() {
  std::vector<fs::path> files;
  std::error_code ignored;
  if (detail::environment("OCL_ICD_FILENAMES").empty()) {
    for (const fs::directory_entry& entry : fs::directory_iterator{icd_folder(), ignored}) {
      if (entry.path().extension() == ".icd") {
        files.push_back(fs::absolute(entry.path()));
      }
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::vector<Driver> separate_drivers(const process::ScratchFolder& scratch) {
  std::vector<Driver> drivers;
  for (const fs::path& file : find_icd_files()) {
    const std::string folder = scratch / std::to_string(drivers.size());
    fs::create_directory(folder);
    fs::create_symlink(file, folder / file.filename());
    drivers.push_back({file, folder});
  }
  return drivers.empty() ? std::vector<Driver>(1) : drivers;
}

void use_vendors(const std::string& folder) {
  if (!folder.empty()) {
    // Older builds of Khronos' loader need the closing slash.
    setenv("OCL_ICD_VENDORS", (folder + "/").c_str(), 1);
  }
}

/// The shared libraries in this process, by absolute path.
std::set<std::string> loaded_libraries() {
  std::set<std::string> paths;
#ifdef __ELF__
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* found) {
        if (detail::contains(library->dlpi_name, "/")) {
          static_cast<std::set<std::string>*>(found)->insert(fs::absolute(library->dlpi_name));
        }
        return 0;
      },
      &paths);
#endif
  return paths;
}

std::string describe_driver(const Driver& driver) {
  use_vendors(driver.vendors);
  Json platforms = describe_platforms();
  for (Json& platform : platforms) {
    platform["libraries"] = loaded_libraries();
  }
  if (platforms.empty() && !driver.icd_file.empty()) {
    // The ICD loader keeps the reason to itself.
    const std::string library = detail::trimmed(detail::read_file(driver.icd_file));
    throw process::kernel_failure(dlopen(library.c_str(), RTLD_NOW) == nullptr
                                      ? dlerror()
                                      : "it offers no platform on this machine");
  }
  return json_text(platforms);
}

std::string reason_of(const process::Outcome& outcome) {
  return outcome.accident.empty() ? outcome.result : "it " + outcome.accident;
}

bool is_same_platform(const Json& left, const Json& right) {
  return left["name"] == right["name"] && left["version"] == right["version"];
}

/// Puts first, in their order, the platforms that one process sees together.
void sort_as_seen(std::vector<Platform>& platforms, const Json& together, std::ostream& log) {
  auto next = platforms.begin();
  for (const Json& seen : together) {
    const auto found = std::find_if(next, platforms.end(), [&](const Platform& platform) {
      return is_same_platform(platform.description, seen);
    });
    if (found != platforms.end()) {
      std::rotate(next, found, found + 1);
      ++next;
    }
  }
  for (; next != platforms.end(); ++next) {
    process::warn(log, "the platform " + json_text(next->description["version"]) +
                           " starts alone, but not in one process with the other drivers");
  }
}

}  // namespace

std::vector<std::string> registry_paths() {
  const std::vector<fs::path> files = find_icd_files();
  std::vector<std::string> paths{files.begin(), files.end()};
  std::error_code ignored;
  if (fs::exists(icd_folder(), ignored)) {
    paths.insert(paths.begin(), fs::absolute(icd_folder()));
  }
  return paths;
}

const detail::DeviceFacts& DeviceAddress::open() const {
  use_vendors(vendors);
  const std::vector<cl_platform_id> platforms = detail::find_platforms();
  const std::vector<cl_device_id> devices = platform < platforms.size()
                                                ? detail::find_devices(platforms[platform])
                                                : std::vector<cl_device_id>{};
  if (device >= devices.size()) {
    throw process::setup_failure("the device has gone");
  }
  return detail::DeviceFacts::of(devices[device]);
}

Survey::Survey(std::chrono::seconds time_limit, std::ostream& log) {
  const std::vector<Driver> drivers = separate_drivers(scratch_);
  std::list<process::Child> children;
  for (const Driver& driver : drivers) {
    children.emplace_back([&](std::ostream&) { return describe_driver(driver); });
  }

  std::vector<Platform> found;
  std::size_t started = 0;
  for (const Driver& driver : drivers) {
    const process::Outcome outcome = children.front().wait(time_limit);
    children.pop_front();
    if (outcome.succeeded()) {
      ++started;
      std::size_t index = 0;
      for (const Json& platform : Json::parse(outcome.result)) {
        found.push_back({platform, {driver.vendors, index++}});
      }
    } else if (driver.icd_file.empty() || (outcome.accident.empty() && outcome.exit_code != 1)) {
      throw process::setup_failure(
          outcome.accident.empty() ? outcome.result : "an OpenCL driver " + outcome.accident);
    } else {
      process::warn(
          log, "the driver '" + driver.icd_file.string() + "' cannot start: " + reason_of(outcome));
    }
  }
  if (found.empty()) {
    throw process::setup_failure(std::string{"no OpenCL driver was found.\n"} +
                                 detail::install_advice);
  }

  if (started > 1) {
    const process::Outcome together =
        process::Child{[](std::ostream&) { return describe_driver({}); }}.wait(time_limit);
    if (together.succeeded()) {
      sort_as_seen(found, Json::parse(together.result), log);
    } else {
      process::warn(log, "a program that loads all drivers cannot start: " + reason_of(together));
    }
  }
  for (Platform& platform : found) {
    add_platform(std::move(platform.description), platform.address);
  }
}

void Survey::add_platform(Json platform, const DeviceAddress& address) {
  platform["index"] = platforms_.size();
  std::size_t index = 0;
  for (Json& device : platform["devices"]) {
    const std::string selector = std::to_string(platforms_.size()) + ":" + std::to_string(index);
    device["selector"] = selector;
    device["target"] = "native:" + selector;
    summaries_.push_back({platforms_.size(), index, device["type"], device["name"],
                          device["vendor"], platform["name"], platform["vendor"],
                          device["compute_units"], device["available"]});
    addresses_.push_back({address.vendors, address.platform, index++});
  }
  platforms_.push_back(std::move(platform));
}

}  // namespace clpc::tool
