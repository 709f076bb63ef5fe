#include "tools/clpc/device_target.hpp"

#include <fmt/core.h>

#include "base/failure.hpp"
#include "devices/best_target.hpp"
#include "tools/clpc/profile_files.hpp"

namespace clpc::tools {
namespace {

using namespace compiler;
using devices::Description;

/// Another target, under one device's macros and limits.
class ForDevice : public Target {
 public:
  ForDevice(std::shared_ptr<const Target> target, Description device, std::string argument)
      : target_{std::move(target)}, device_{std::move(device)}, argument_{std::move(argument)} {}

  std::string name() const override { return target_->name() + " on " + device_.name; }
  std::string vendor() const override { return target_->vendor(); }
  bool gives_spirv() const override { return target_->gives_spirv(); }
  std::vector<Description> devices() const override { return {device_}; }
  std::string tool_identity() const override { return target_->tool_identity(); }
  bool builds_from_images() const override { return target_->builds_from_images(); }

  std::vector<std::string> driver_files() const override {
    return std::vector<std::string>(is_profile_file(argument_) ? 1 : 0, argument_);
  }

  Environment environment(std::ostream& log) const override {
    if (target_->name() == source_target) {
      base::warn(log, fmt::format("'{}' gets only the source: it takes no SPIR-V, and only its "
                                  "driver makes its machine code. 'clpc-device add' does so there.",
                                  device_.name));
    }
    const Environment own = target_->environment(log);
    // For these two, Clang stands in for the vendor's compiler and has its dialect.
    const bool has_dialect = !vendor().empty() && !builds_from_images();
    return has_dialect ? own.as_on(device_) : Environment::of(device_);
  }

  Environment narrowed(Environment planned, const SourceOptions& options) const override {
    return target_->narrowed(std::move(planned), options);
  }

  std::vector<bundle::Image> build(const Job& job, std::ostream& log) const override {
    return target_->build(job, log);
  }

 private:
  std::shared_ptr<const Target> target_;
  Description device_;
  std::string argument_;
};

Targets make_for_devices(const std::string& argument, const ToolSettings& settings) {
  Targets targets;
  for (const Description& device : find_profiles(argument)) {
    try {
      const auto best = find_targets(shipped_targets(), {best_target_for(device)}, settings)[0];
      targets.push_back(std::make_shared<ForDevice>(best, device, argument));
    } catch (const base::Failure& failure) {
      throw base::setup_failure(fmt::format("for '{}': {}", device.name, failure.what()));
    }
  }
  return targets;
}

}  // namespace

TargetKind device_target_kind() {
  return {"device", make_for_devices, "device:FILE.json",
          "the best image for each device in a file from 'clpc devices --json'", "mali"};
}

}  // namespace clpc::tools
