#include "layer/hooks/handing_back.hpp"

#include <algorithm>

#include "devices/drivers.hpp"
#include "recording/capture/capture.hpp"
#include "recording/joined.hpp"

namespace clpc::layer {
namespace {

void build_on(cl_program program, cl_device_id device, const std::string& options) {
  next.clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr);
}

/// The driver may have built the program with these options before another build was served.
void forget_earlier_build(cl_program program, const KnownProgram& known, cl_device_id device,
                          const std::string& options) {
  const auto earlier = known.built_by_driver.find(device);
  if (known.served && earlier != known.built_by_driver.end() && earlier->second == options &&
      has_quirk(detail::LiveDevice::of(device), devices::Quirk::skips_equal_rebuild)) {
    build_on(program, device, options + " -w");
  }
}

/// Gives the options that it did so with, for each device.
std::map<cl_device_id, std::string> catch_up(cl_program program, const KnownProgram& known,
                                             const DeviceList& left_out) {
  std::map<cl_device_id, std::string> built;
  DeviceList compiled;
  for (const Served::Part& part : known.served->parts) {
    cl_device_id device = part.code.device;
    if (has(left_out, device) || known.is(Served::Kind::refused)) {
      continue;
    }
    built[device] = part.options;
    if (known.is(Served::Kind::executable)) {
      forget_earlier_build(program, known, device, part.options);
      build_on(program, device, part.options);
    } else {
      compiled.push_back(device);
    }
  }
  if (!compiled.empty()) {
    detail::compile_unit(program, known.compiled->units[0], known.served->parts[0].options,
                         compiled);
  }
  return built;
}

Handle<cl_program> compile_as_it_was(cl_program program, const Compiled& compiled) {
  const Unit unit = recording::joined(compiled.units[0]);
  Handle<cl_program> object = detail::create_unit(unit, context_of(program), compiled.devices[0]);
  detail::compile_unit(object.get(), unit, unit.options, compiled.devices);
  return object;
}

void note_built(KnownProgram& known, const std::map<cl_device_id, std::string>& built) {
  for (const auto& [device, options] : built) {
    known.built_by_driver[device] = options;
  }
}

}  // namespace

Handle<cl_program> hand_back(cl_program program) {
  const std::optional<KnownProgram> known = look_up(program);
  if (!known || !known->served || !known->origin || known->is(Served::Kind::refused)) {
    return {};
  }
  if (known->is(Served::Kind::object) && !recording::is_unchanged(known->compiled->units[0])) {
    try {
      return compile_as_it_was(program, *known->compiled);
    } catch (const std::exception&) {
      return {};  // The driver refuses the program, as it is not compiled.
    }
  }
  const std::map<cl_device_id, std::string> built = catch_up(program, *known, {});
  update(program, [&](KnownProgram& changed) {
    if (changed.kernels == 0) {
      changed.served = nullptr;
    }
    note_built(changed, built);
  });
  return {};
}

std::string hand_back_if_mixed(cl_program program, KnownProgram& known, const DeviceList& devices,
                               bool is_compile) {
  const bool is_used = known.served || !known.built_by_driver.empty();
  if (devices.empty() || !(known.has_been_compiled || (is_compile && is_used)) ||
      !has_quirk(detail::LiveDevice::of(devices[0]), devices::Quirk::mixes_steps)) {
    return {};
  }
  hand_back(program);
  known = look_up(program).value_or(known);
  return "it is compiled and built, or compiled twice, and this driver mixes those steps";
}

void hand_over(cl_program program, const KnownProgram& known, const DeviceList& devices,
               const std::string& options) {
  std::map<cl_device_id, std::string> built;
  if (known.served) {
    built = catch_up(program, known, devices);
  }
  for (cl_device_id device : devices) {
    forget_earlier_build(program, known, device, options);
    built[device] = options;
  }
  update(program, [&](KnownProgram& changed) {
    changed.served = nullptr;
    changed.compiled = nullptr;
    note_built(changed, built);
    auto& builds = changed.builds;
    builds.erase(
        std::remove_if(builds.begin(), builds.end(),
                       [&](const DriverBuild& build) { return has(devices, build.device); }),
        builds.end());
  });
}

}  // namespace clpc::layer
