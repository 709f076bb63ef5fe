#include "layer/hooks/outcomes.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "devices/drivers.hpp"
#include "devices/json/device_json.hpp"
#include "layer/hooks/serving.hpp"
#include "recording/capture/capture.hpp"
#include "recording/files/folder.hpp"

namespace clpc::layer {
namespace {

using detail::LiveDevice;

/// Unlike a lack of memory, these say something of the program.
bool is_refusal(cl_int status) {
  return status == CL_BUILD_PROGRAM_FAILURE || status == CL_LINK_PROGRAM_FAILURE ||
         status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_LINKER_OPTIONS;
}

/// The driver read the files after the layer did.
bool was_built_from(const Recipe& recipe) {
  return std::all_of(recipe.units.begin(), recipe.units.end(), recording::is_unchanged);
}

recording::RecordedDevice device_for(const DriverBuild& build, cl_program program, cl_int status) {
  const auto time = std::chrono::steady_clock::now() - build.start;
  const LiveDevice& live = LiveDevice::of(build.device);
  recording::RecordedDevice device{devices::describe_fully(live.asker())};
  device.status = status;
  device.is_posed = settings().pose.has_value();
  device.description.known_target = device.is_posed ? settings().pose->known_target : "";
  device.build_milliseconds = static_cast<std::uint64_t>(time / std::chrono::milliseconds{1});
  if (status == CL_SUCCESS) {
    device.kernels = detail::ask_about_kernels(program);
  }
  if (status == CL_SUCCESS && !device.is_posed && has_quirk(live, devices::Quirk::gives_ptx) &&
      was_built_from(*build.recipe)) {
    const std::string ptx = detail::program_binary(program, build.device);
    // With line numbers, it has this machine's paths.
    device.ptx = base::contains(ptx, "\t.file\t") ? "" : ptx.substr(0, ptx.find('\0'));
  }
  return device;
}

bool record(const DriverBuild& build, cl_program program, cl_int status) {
  EventKind failure = EventKind::not_recorded;
  try {
    const recording::Recorded recorded{*build.recipe, {device_for(build, program, status)}};
    write_notes(recorded, [](const std::string&, const char*) { return ""; });
    failure = EventKind::not_written;
    const std::string damage =
        add_recorded(recording::FolderWriter{settings().record, settings().umask}, recorded);
    if (!damage.empty()) {
      report({EventKind::warning, build.key, damage});
    }
    report({EventKind::recorded, build.key});
    return true;
  } catch (const std::exception& error) {
    report({failure, build.key, error.what()});
    return false;
  }
}

void fill_cache(const DriverBuild& build, cl_program program) {
  try {
    detail::require_plain_settings(LiveDevice::of(build.device));
    recording::ImageAnswers about{{detail::ask_about_step(program, build.device, build.options),
                                   build.unit_steps, detail::ask_about_kernels(program)},
                                  build.recipe->unit_keys()};
    about.given_options = build.options;
    if (!about.answers.kernels.empty() && was_built_from(*build.recipe)) {
      detail::keep_in_cache(*build.recipe, program, build.device, about);
    }
  } catch (const std::exception&) {
    return;  // The next run compiles again.
  }
}

/// Gives whether it is in the recording now.
bool take_outcome(const DriverBuild& build, cl_program program, cl_int status) {
  if (build.miss_if_built) {
    const Event& miss = *build.miss_if_built;
    report(status == CL_SUCCESS ? miss
                                : Event{EventKind::served, miss.key, "failure", {}, miss.device});
  }
  if (status == CL_SUCCESS && uses_cache(build.device)) {
    fill_cache(build, program);
  }
  return !settings().record.empty() && (status == CL_SUCCESS || is_refusal(status)) &&
         record(build, program, status);
}

/// Nothing while a build with a callback is still running.
std::optional<cl_int> outcome_of(cl_program program, cl_device_id device) {
  cl_build_status status = CL_BUILD_NONE;
  next.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status,
                             nullptr);
  return status == CL_BUILD_SUCCESS ? std::optional{CL_SUCCESS}
         : status == CL_BUILD_ERROR ? std::optional{CL_BUILD_PROGRAM_FAILURE}
                                    : std::nullopt;
}

}  // namespace

void take_outcomes(cl_program program, cl_int status) {
  for (const DriverBuild& build : look_up(program).value_or(KnownProgram{}).builds) {
    const std::optional<cl_int> outcome = !build.recipe ? std::nullopt
                                          : status != CL_SUCCESS
                                              ? status
                                              : outcome_of(program, build.device);
    if (!outcome) {
      continue;
    }
    // Two threads may both come here, and only store the same twice.
    const bool is_recorded = take_outcome(build, program, *outcome);
    update(program, [&](KnownProgram& known) {
      for (DriverBuild& each : known.builds) {
        if (each.recipe == build.recipe && each.device == build.device) {
          each = {build.device, build.key};
          each.is_recorded = is_recorded;
        }
      }
    });
  }
}

void take_failure(const std::vector<DriverBuild>& builds, cl_int status) {
  for (const DriverBuild& build : builds) {
    take_outcome(build, nullptr, status);
  }
}

}  // namespace clpc::layer
