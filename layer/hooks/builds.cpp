// `clBuildProgram`.
#include <algorithm>

#include "clpc/error.hpp"
#include "devices/drivers.hpp"
#include "layer/hooks/handing_back.hpp"
#include "layer/hooks/hooks.hpp"
#include "layer/hooks/outcomes.hpp"
#include "layer/hooks/serving.hpp"
#include "recording/format_1/unit.hpp"

namespace clpc::layer {
namespace {

cl_int build_with_driver(cl_program program, const Step& step) {
  return next.clBuildProgram(program, step.count, step.list, step.given_options, step.callback,
                             step.data);
}

/// A call that the driver should refuse, which changes nothing.
cl_int build_irregularly(cl_program program, const KnownProgram& known, const Step& step) {
  const cl_int status = build_with_driver(program, step);
  if (status == CL_SUCCESS || status == CL_BUILD_PROGRAM_FAILURE) {
    KnownProgram built = known;
    built.built_by_driver.clear();
    hand_over(program, built, devices_of(program), step.options());
  }
  return status;
}

/// A linked program that was served is the driver's own, from a binary, and drivers build either
/// again alike.
cl_int build_without_source(cl_program program, const KnownProgram& known, const Step& step) {
  const cl_int status = build_with_driver(program, step);
  if (known.served && known.kernels == 0 && status != CL_INVALID_OPERATION) {
    auto served = std::make_shared<Served>(*known.served);
    for (Served::Part& part : served->parts) {
      part.options = step.options();
      part.code.about.answers.step =
          detail::ask_about_step(program, part.code.device, part.options);
    }
    update(program, [&](KnownProgram& changed) {
      changed.served = status == CL_SUCCESS ? served : nullptr;
    });
  }
  return status;
}

/// Whether the driver would keep what the program has, and build nothing.
bool is_skipped(cl_program program, const KnownProgram& known, cl_device_id device,
                const std::string& options) {
  if (!has_quirk(detail::LiveDevice::of(device), devices::Quirk::skips_equal_rebuild)) {
    return false;
  }
  if (known.served) {
    const Served::Part* part = known.served->part_for(device);
    return known.is(Served::Kind::executable) && part != nullptr && part->options == options;
  }
  cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
  next.clGetProgramBuildInfo(program, device, CL_PROGRAM_BINARY_TYPE, sizeof type, &type, nullptr);
  const auto built = known.built_by_driver.find(device);
  return type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE && built != known.built_by_driver.end() &&
         built->second == options;
}

Request request_for(cl_program program, const KnownProgram& known, const DeviceList& devices,
                    const Step& step) {
  Request request{context_of(program), devices, step.options(),
                  [&] { return Recipe{{unit_of(known, step)}}; },
                  [](const Recipe& recipe) -> std::optional<Recipe> {
                    const std::optional<Unit> unit = format_1::unit_for(recipe.units[0]);
                    return unit ? std::optional{Recipe{{*unit}}} : std::nullopt;
                  }};
  for (const auto& [device, options] : known.built_by_driver) {
    if (!has(devices, device) && !known.is(Served::Kind::executable)) {
      request.obstacle = "the driver has built it for another device of the context";
    }
  }
  if (known.is(Served::Kind::executable)) {
    std::copy_if(known.served->parts.begin(), known.served->parts.end(),
                 std::back_inserter(request.kept),
                 [&](const Served::Part& part) { return !has(devices, part.code.device); });
  }
  return request;
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* list,
                     const char* options, Notify callback, void* data) {
  const Step step{count, list, options, callback, data};
  KnownProgram known = look_up(program).value_or(KnownProgram{});
  if (!known.origin) {
    return build_without_source(program, known, step);
  }
  if (known.kernels != 0) {
    return known.served ? CL_INVALID_OPERATION : build_with_driver(program, step);
  }
  const DeviceList devices = step.devices(devices_of(program));
  if (devices.empty()) {
    return build_irregularly(program, known, step);
  }
  if (std::all_of(devices.begin(), devices.end(), [&](cl_device_id device) {
        return is_skipped(program, known, device, step.options());
      })) {
    if (!known.served) {
      return build_with_driver(program, step);
    }
    step.notify(program);
    return CL_SUCCESS;
  }

  const std::string mixture = hand_back_if_mixed(program, known, devices, false);
  Request request = request_for(program, known, devices, step);
  if (!mixture.empty()) {
    request.capture = [&]() -> Recipe { throw Error{mixture}; };
  }
  const Decision decision = decide(request);
  if (decision.served) {
    update(program, [&](KnownProgram& changed) {
      changed.served = decision.served;
      changed.compiled = nullptr;
      changed.builds.clear();
    });
    step.notify(program);
    return decision.served->kind == Served::Kind::refused ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
  }
  hand_over(program, known, devices, step.options());
  update(program, [&](KnownProgram& changed) {
    changed.builds.insert(changed.builds.end(), decision.builds.begin(), decision.builds.end());
  });
  const cl_int status = build_with_driver(program, step);
  take_outcomes(program, status);
  return status;
}

}  // namespace

void hook_builds(cl_icd_dispatch& table) {
  table.clBuildProgram = build_program;
}

}  // namespace clpc::layer
