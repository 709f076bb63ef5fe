// `clBuildProgram`.
#include <algorithm>

#include "clpc/error.hpp"
#include "layer/hooks/hooks.hpp"
#include "layer/hooks/steps.hpp"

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
    hand_to_driver(program, known, devices_of(program));
  }
  return status;
}

std::shared_ptr<const Served> serve_build(const std::string& key, cl_program program,
                                          const KnownProgram& known, const DeviceList& devices,
                                          const Step& step) {
  const auto& others = known.built_by_driver;
  if (!std::all_of(others.begin(), others.end(),
                   [&](cl_device_id other) { return has(devices, other); })) {
    throw Error{"the driver has built it for another device of the context"};
  }
  std::vector<Served::Part> kept;
  if (known.is(Served::Kind::executable)) {
    std::copy_if(known.served->parts.begin(), known.served->parts.end(), std::back_inserter(kept),
                 [&](const Served::Part& part) { return !has(devices, part.code.device); });
  }
  return serve(key, context_of(program), devices, step, std::move(kept));
}

std::shared_ptr<const Served> refusal(const std::string& reason, const DeviceList& devices,
                                      const Step& step) {
  auto served = std::make_shared<Served>(Served{Served::Kind::refused, {}});
  for (cl_device_id device : devices) {
    served->parts.push_back({{}, step.options()});
    served->parts.back().code.device = device;
    served->parts.back().code.about.answers.log =
        "clpc: the recording cannot serve this build: " + reason + "\n";
  }
  return served;
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* list,
                     const char* options, Notify callback, void* data) {
  const Step step{count, list, options, callback, data};
  const std::optional<KnownProgram> known = look_up(program);
  if (!known || !known->origin || known->kernels != 0) {
    return known && known->served ? CL_INVALID_OPERATION : build_with_driver(program, step);
  }
  const DeviceList devices = step.devices(devices_of(program));
  if (devices.empty()) {
    return build_irregularly(program, *known, step);
  }

  std::shared_ptr<const bundle::Recipe> recipe;
  std::shared_ptr<const Served> served;
  std::string key;
  try {
    recipe = std::make_shared<bundle::Recipe>(bundle::Recipe{{unit_of(*known, step)}});
    key = recipe->key();
    served = settings().replay.empty() ? nullptr : serve_build(key, program, *known, devices, step);
  } catch (const std::exception& error) {
    served = report_failure(key, error.what()) ? refusal(error.what(), devices, step) : nullptr;
  }
  if (served) {
    update(program, [&](KnownProgram& changed) {
      changed = {changed.origin, served, nullptr, {}, {}, changed.holds, changed.kernels};
    });
    step.notify(program);
    return served->kind == Served::Kind::refused ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
  }

  hand_to_driver(program, *known, devices);
  update(program, [&](KnownProgram& changed) {
    for (cl_device_id device : recipe && !settings().record.empty() ? devices : DeviceList{}) {
      changed.builds.push_back({device, recipe, step.options()});
    }
  });
  const cl_int status = build_with_driver(program, step);
  // A build with a callback may still be running, or the callback may have released the program.
  // It is then recorded with its first kernel.
  if (status == CL_SUCCESS) {
    record_builds(program);
  } else {
    update(program, [](KnownProgram& changed) { changed.builds.clear(); });
  }
  return status;
}

}  // namespace

void hook_builds(cl_icd_dispatch& table) {
  table.clBuildProgram = build_program;
}

}  // namespace clpc::layer
