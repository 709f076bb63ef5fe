// `clCompileProgram` and `clLinkProgram`. It is the link that is recorded and served. A unit of a
// precompiled program is only said to be compiled, until something needs the object after all.
#include <algorithm>

#include "base/text.hpp"
#include "clpc/error.hpp"
#include "layer/hooks/hooks.hpp"
#include "layer/hooks/steps.hpp"
#include "recording/files/folder.hpp"

namespace clpc::layer {
namespace {

/// Of two with one name, the first counts.
std::map<std::string, std::string> read_headers(cl_uint count, const cl_program* programs,
                                                const char** names) {
  if ((count == 0) != (programs == nullptr) || (count == 0) != (names == nullptr)) {
    throw Error{"its list of headers is not valid"};
  }
  std::map<std::string, std::string> headers;
  for (cl_uint i = 0; i < count; ++i) {
    const std::optional<KnownProgram> header = look_up(programs[i]);
    if (!header || !header->origin || header->origin->is_spirv || names[i] == nullptr) {
      throw Error{"one of its headers is not source"};
    }
    headers.emplace(names[i], header->origin->text.c_str());
  }
  return headers;
}

/// Nothing unless some precompiled program shows that the unit compiles on the device.
std::optional<std::string> log_of_unit(const std::string& unit_key, cl_device_id device) {
  for (const std::string& folder : settings().replay) {
    for (const std::string& key : programs_with_unit(folder, unit_key)) {
      try {
        const bundle::ImageAnswers about =
            detail::find_code({folder}, key, device, [](auto&&...) {}).about;
        const auto place = std::find(about.unit_keys.begin(), about.unit_keys.end(), unit_key);
        return about.answers.unit_logs.at(
            static_cast<std::size_t>(place - about.unit_keys.begin()));
      } catch (const std::exception&) {
        continue;
      }
    }
  }
  return std::nullopt;
}

std::shared_ptr<const Served> serve_object(const Compiled& compiled, const Step& step) {
  auto served = std::make_shared<Served>(Served{Served::Kind::object, {}});
  for (cl_device_id device : compiled.devices) {
    const std::optional<std::string> log = log_of_unit(compiled.units[0].key(), device);
    if (!log) {
      return nullptr;
    }
    served->parts.push_back({{}, step.options()});
    served->parts.back().code.device = device;
    served->parts.back().code.about.answers.log = *log;
  }
  return served;
}

cl_int compile_program(cl_program program, cl_uint count, const cl_device_id* list,
                       const char* options, cl_uint header_count, const cl_program* headers,
                       const char** names, Notify callback, void* data) {
  const auto with_driver = [&] {
    return next.clCompileProgram(program, count, list, options, header_count, headers, names,
                                 callback, data);
  };
  const Step step{count, list, options, callback, data};
  const std::optional<KnownProgram> known = look_up(program);
  if (!known || !known->origin || known->kernels != 0) {
    return known && known->served ? CL_INVALID_OPERATION : with_driver();
  }
  const DeviceList all = devices_of(program);
  const DeviceList devices = step.devices(all);
  std::shared_ptr<const Compiled> compiled;
  std::shared_ptr<const Served> served;
  try {
    compiled = std::make_shared<Compiled>(
        Compiled{{unit_of(*known, step, read_headers(header_count, headers, names))}, devices});
    served = devices.size() == all.size() ? serve_object(*compiled, step) : nullptr;
  } catch (const std::exception& error) {
    report({"not recorded", "", error.what()});
  }
  hand_to_driver(program, *known, devices);
  update(program, [&](KnownProgram& changed) {
    changed.compiled = compiled;
    changed.served = served;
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

/// The units of all inputs, with their logs.
Compiled gather(const std::vector<cl_program>& inputs, const DeviceList& devices) {
  Compiled all{{}, devices};
  for (cl_program input : inputs) {
    const KnownProgram known = look_up(input).value_or(KnownProgram{});
    for (cl_device_id device : devices) {
      if (!known.compiled || !has(known.compiled->devices, device)) {
        throw Error{"it links a binary, or an object that cannot be recorded"};
      }
      const std::vector<std::string> logs =
          !known.origin
              ? known.compiled->logs.at(device)
              : std::vector{known.served ? known.served->part_for(device)->code.about.answers.log
                                         : detail::exact_log(input, device)};
      all.logs[device].insert(all.logs[device].end(), logs.begin(), logs.end());
    }
    all.units.insert(all.units.end(), known.compiled->units.begin(), known.compiled->units.end());
  }
  return all;
}

cl_program link_with_driver(cl_context context, const Step& step, std::vector<cl_program> inputs,
                            cl_int* status) {
  std::vector<Handle<cl_program>> objects;
  for (cl_program& input : inputs) {
    if (const std::optional<KnownProgram> known = look_up(input);
        known && known->is(Served::Kind::object)) {
      try {
        input = objects.emplace_back(real_object(input, *known)).get();
      } catch (const Error& error) {
        return failed<cl_program>(error.status(), status);
      }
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
    if (bundle::tidied_options(step.options()) == "-create-library") {
      library.compiled = std::make_shared<Compiled>(gather(inputs, devices));
    }
  } catch (const std::exception&) {
    library.compiled = nullptr;  // The link that uses it gives the reason.
  }
  cl_program program = link_with_driver(context, step, inputs, status);
  add_program(step.callback == nullptr ? program : nullptr, library);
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
  if (base::contains(step.options(), "-create-library")) {
    return link_library(context, devices, step, inputs, status);
  }

  KnownProgram linked;
  std::string key;
  try {
    Compiled all = gather(inputs, devices);
    const auto recipe = std::make_shared<bundle::Recipe>(
        bundle::Recipe{std::move(all.units), bundle::tidied_options(step.options())});
    key = recipe->key();
    for (cl_device_id device : settings().record.empty() ? DeviceList{} : devices) {
      linked.builds.push_back({device, recipe, step.options(), all.logs[device]});
    }
    linked.served = settings().replay.empty() ? nullptr : serve(key, context, devices, step);
  } catch (const std::exception& error) {
    if (report_failure(key, error.what())) {
      return failed<cl_program>(CL_LINK_PROGRAM_FAILURE, status);
    }
  }
  if (linked.served) {
    cl_program program = Handle<cl_program>{linked.served->twin}.release();
    add_program(program, {nullptr, std::move(linked.served)});
    set_status(status, CL_SUCCESS);
    step.notify(program);
    return program;
  }
  // The callback waits, so that the program is known by the time that it runs.
  cl_program program =
      link_with_driver(context, {count, list, options, nullptr, nullptr}, inputs, status);
  add_program(program, linked);
  record_builds(program);
  if (program != nullptr) {
    step.notify(program);
  }
  return program;
}

}  // namespace

void hook_links(cl_icd_dispatch& table) {
  table.clCompileProgram = compile_program;
  table.clLinkProgram = link_program;
}

}  // namespace clpc::layer
