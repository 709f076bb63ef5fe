#include <set>

#include "base/files.hpp"
#include "base/process/installed.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"
#include "compiler/backend/target.hpp"
#include "devices/profiles.hpp"
#include "devices/selector.hpp"
#include "devices/tools/device_tool.hpp"
#include "devices/tools/ptxas.hpp"

namespace clpc::compiler {
namespace {

class Native : public Target {
 public:
  Native(std::string selector, ToolSettings settings)
      : selector_{std::move(selector)}, settings_{std::move(settings)} {
    const devices::Selector check{selector_};
  }

  std::string name() const override { return selector_.empty() ? "native" : "native:" + selector_; }
  bool builds_from_images() const override { return true; }

  /// That of the first device. The source image's checks cover the others.
  Environment environment(std::ostream& log) const override {
    const devices::Machine machine =
        devices::survey_drivers(selector_, settings_.timeout_seconds, log);
    registry_ = machine.registry;
    for (const devices::Platform& platform : machine.platforms) {
      devices_.insert(devices_.end(), platform.devices.begin(), platform.devices.end());
      libraries_.insert(platform.libraries.begin(), platform.libraries.end());
    }
    return devices_.empty() ? Environment::typical() : Environment::of(devices_[0]);
  }

  std::vector<devices::Description> devices() const override {
    std::vector<devices::Description> named;
    for (const devices::Description& device : devices_) {
      named.push_back(devices::completed_by_profile(device));
      named.back().name += " (native " + device.position + ")";
    }
    return named;
  }

  std::string tool_identity() const override {
    // `environment` has noted the drivers.
    return process::files_identity({devices::find_ptxas(settings_.ptxas)});
  }

  std::vector<std::string> driver_files() const override {
    std::vector<std::string> all = registry_;
    all.insert(all.end(), libraries_.begin(), libraries_.end());
    // A package gives its files the time at which it was made, which can be before the last build.
    // Installing any library renews this one.
    all.emplace_back("/etc/ld.so.cache");
    std::erase_if(all,
                  [](const std::string& path) { return process::first_existing({path}).empty(); });
    return all;
  }

  std::vector<bundle::Image> build(const Job& job, std::ostream& log) const override {
    const process::ScratchFolder scratch;
    const std::string path = scratch / "program.clpb";
    base::write_file(path, bundle::write_contents({job.name, {job.variant}}));
    // `environment` has warned of the drivers that cannot start, once for all files.
    std::vector<std::string> command = with_settings({"add", path, "-o", path, "--quiet-start"});
    if (!settings_.ptxas.empty()) {
      command.insert(command.end(), {"--ptxas", settings_.ptxas});
    }
    if (settings_.verbose) {
      command.emplace_back("--verbose");
    }
    if (!job.input.options.shows_warnings()) {
      command.emplace_back("-w");
    }
    devices::run_device_tool(command, log);
    return bundle::read_contents(bundle::Storage::owning(base::read_file(path))).variants[0].images;
  }

 private:
  std::vector<std::string> with_settings(std::vector<std::string> command) const {
    command.insert(command.end(), {"--timeout", std::to_string(settings_.timeout_seconds)});
    if (!selector_.empty()) {
      command.push_back("--device=" + selector_);
    }
    return command;
  }

  std::string selector_;
  ToolSettings settings_;
  /// The matching devices and their drivers, as `environment` found them.
  mutable std::vector<devices::Description> devices_;
  mutable std::set<std::string> libraries_;
  mutable std::vector<std::string> registry_;
};

}  // namespace

/// The argument is a device selector, or empty for every device.
Targets make_native(const std::string& argument, const ToolSettings& settings) {
  return {std::make_shared<Native>(argument, settings)};
}

}  // namespace clpc::compiler
