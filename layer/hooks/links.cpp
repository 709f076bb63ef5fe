// `clCompileProgram` and `clLinkProgram`. It is the link that is recorded and served. A unit of a
// precompiled program is only said to be compiled, until something needs the object after all.
#include <algorithm>

#include "base/text.hpp"
#include "clpc/error.hpp"
#include "layer/hooks/handing_back.hpp"
#include "layer/hooks/hooks.hpp"
#include "layer/hooks/outcomes.hpp"
#include "layer/hooks/serving.hpp"
#include "recording/capture/capture.hpp"

namespace clpc::layer {
namespace {

std::vector<recording::Header> read_headers(cl_uint count, const cl_program* programs,
                                            const char** names) {
  if ((count == 0) != (programs == nullptr) || (count == 0) != (names == nullptr)) {
    throw Error{"its list of headers is not valid"};
  }
  std::vector<recording::Header> headers;
  for (cl_uint i = 0; i < count; ++i) {
    const std::optional<KnownProgram> header = look_up(programs[i]);
    if (!header || !header->origin || header->origin->is_spirv || names[i] == nullptr) {
      throw Error{"one of its headers is not source"};
    }
    headers.push_back({names[i], header->origin->text});
  }
  return headers;
}

cl_int compile_program(cl_program program, cl_uint count, const cl_device_id* list,
                       const char* options, cl_uint header_count, const cl_program* headers,
                       const char** names, Notify callback, void* data) {
  const auto with_driver = [&] {
    return next.clCompileProgram(program, count, list, options, header_count, headers, names,
                                 callback, data);
  };
  const Step step{count, list, options, callback, data};
  KnownProgram known = look_up(program).value_or(KnownProgram{});
  if (!known.origin) {
    const cl_int status = with_driver();
    if (status == CL_COMPILE_PROGRAM_FAILURE) {
      update(program, [](KnownProgram& changed) { changed.served = nullptr; });
    }
    return status;
  }
  if (known.kernels != 0) {
    return known.served ? CL_INVALID_OPERATION : with_driver();
  }
  const DeviceList all = devices_of(program);
  const DeviceList devices = step.devices(all);
  std::shared_ptr<Compiled> compiled;
  std::shared_ptr<const Served> served;
  try {
    if (const std::string mixture = hand_back_if_mixed(program, known, devices, true);
        !mixture.empty()) {
      throw Error{mixture};
    }
    compiled = std::make_shared<Compiled>(
        Compiled{{unit_of(known, step, read_headers(header_count, headers, names))}, devices});
    served = devices.size() == all.size() ? serve_object(*compiled, step.options()) : nullptr;
  } catch (const std::exception& error) {
    report({EventKind::not_recorded, "", error.what()});
  }
  if (!served) {
    hand_over(program, known, devices, step.options());
  }
  update(program, [&](KnownProgram& changed) {
    changed.compiled = compiled;
    changed.served = served;
    changed.has_been_compiled |= !devices.empty();
  });
  if (served) {
    step.notify(program);
    return CL_SUCCESS;
  }
  const cl_int status = with_driver();
  if (status != CL_SUCCESS) {
    update(program, [](KnownProgram& changed) { changed.compiled = nullptr; });
  }
  return status;
}

std::vector<recording::StepAnswers> steps_of(cl_program input, const KnownProgram& known,
                                             cl_device_id device) {
  if (!known.compiled || !has(known.compiled->devices, device)) {
    throw Error{"it links a binary, or an object that cannot be recorded"};
  }
  if (!known.origin) {
    return known.compiled->steps.at(device);
  }
  // The options that a driver reports can have this process's paths, so only the log is kept.
  return {{known.served ? known.served->part_for(device)->code.about.answers.step.log
                        : detail::ask_about_step(input, device, "").log}};
}

/// The units of all inputs.
Compiled gather(const std::vector<cl_program>& inputs, const DeviceList& devices) {
  const auto append = [](auto& list, const auto& more) {
    list.insert(list.end(), more.begin(), more.end());
  };
  Compiled all{{}, devices};
  for (cl_program input : inputs) {
    const KnownProgram known = look_up(input).value_or(KnownProgram{});
    for (cl_device_id device : devices) {
      append(all.steps[device], steps_of(input, known, device));
    }
    append(all.units, known.compiled->units);
    append(all.in_format_1, known.compiled->in_format_1);
  }
  return all;
}

cl_program link_with_driver(cl_context context, const Step& step, std::vector<cl_program> inputs,
                            cl_int* status) {
  std::vector<Handle<cl_program>> stand_ins;
  for (cl_program& input : inputs) {
    cl_program other = stand_ins.emplace_back(hand_back(input)).get();
    if (other != nullptr) {
      input = other;
    }
  }
  return next.clLinkProgram(context, step.count, step.list, step.given_options,
                            static_cast<cl_uint>(inputs.size()), inputs.data(), step.callback,
                            step.data, status);
}

cl_program link_library(cl_context context, const DeviceList& devices, const Step& step,
                        const std::vector<cl_program>& inputs, cl_int* status) {
  KnownProgram library;
  try {
    // With -enable-link-options, linking its units one by one need not give the same.
    if (base::trimmed(step.options()) == "-create-library") {
      library.compiled = std::make_shared<Compiled>(gather(inputs, devices));
    }
  } catch (const std::exception&) {
    library.compiled = nullptr;  // The link that uses it gives the reason.
  }
  cl_int outcome = CL_SUCCESS;
  cl_program program = link_with_driver(context, step, inputs, &outcome);
  add_program(step.callback == nullptr && outcome == CL_SUCCESS ? program : nullptr, library);
  set_status(status, outcome);
  return program;
}

cl_program link_executable(cl_context context, const DeviceList& devices, const Step& step,
                           const std::vector<cl_program>& inputs, cl_int* status) {
  Compiled all;
  const auto capture = [&] {
    all = gather(inputs, devices);
    return Recipe{all.units, recording::capture_link_options(step.options())};
  };
  const auto in_format_1 = [&](const Recipe&) -> std::optional<Recipe> {
    const Recipe old{all.in_format_1, base::join(base::split(step.options()), " ")};
    return old.units.size() == all.units.size() ? std::optional{old} : std::nullopt;
  };
  Decision decision = decide({context, devices, step.options(), capture, in_format_1});
  if (decision.served && decision.served->kind == Served::Kind::refused) {
    return failed<cl_program>(CL_LINK_PROGRAM_FAILURE, status);
  }
  for (DriverBuild& build : decision.builds) {
    build.unit_steps = all.steps[build.device];
  }
  // The callback waits, so that the program is known by the time that it runs.
  cl_int outcome = CL_SUCCESS;
  cl_program program =
      decision.served
          ? Handle<cl_program>{decision.served->binary_program}.release()
          : link_with_driver(context, {step.count, step.list, step.given_options, nullptr, nullptr},
                             inputs, &outcome);
  if (outcome != CL_SUCCESS) {
    take_failure(std::exchange(decision.builds, {}), outcome);
  }
  add_program(program, {nullptr, std::move(decision.served), nullptr, {}, decision.builds});
  take_outcomes(program);
  set_status(status, outcome);
  if (program != nullptr) {
    step.notify(program);
  }
  return program;
}

cl_program link_program(cl_context context, cl_uint count, const cl_device_id* list,
                        const char* options, cl_uint input_count, const cl_program* given,
                        Notify callback, void* data, cl_int* status) {
  if (given == nullptr || input_count == 0) {
    return next.clLinkProgram(context, count, list, options, input_count, given, callback, data,
                              status);
  }
  const Step step{count, list, options, callback, data};
  const std::vector<cl_program> inputs(given, given + input_count);
  const DeviceList devices = step.devices(devices_of(context));
  if (devices.empty()) {
    return link_with_driver(context, step, inputs, status);
  }
  const auto link =
      base::contains(step.options(), "-create-library") ? link_library : link_executable;
  return link(context, devices, step, inputs, status);
}

}  // namespace

void hook_links(cl_icd_dispatch& table) {
  table.clCompileProgram = compile_program;
  table.clLinkProgram = link_program;
}

}  // namespace clpc::layer
