#include "layer/hooks/steps.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "recording/files/folder.hpp"

namespace clpc::layer {
namespace {

DeviceList devices_in(const std::string& bytes) {
  DeviceList devices(bytes.size() / sizeof(cl_device_id));
  std::copy_n(bytes.data(), devices.size() * sizeof(cl_device_id),
              reinterpret_cast<char*>(devices.data()));
  return devices;
}

/// A folder may have only the bundles. Any file that it does have must be sound.
void require_sound(const detail::StoredCode& /*code*/, const std::string& stem) {
  if (std::filesystem::exists(stem + ".json")) {
    read_recorded(stem);
  }
}

bool has_succeeded(cl_program program, cl_device_id device) {
  cl_build_status status = CL_BUILD_NONE;
  next.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status,
                             nullptr);
  return status == CL_BUILD_SUCCESS;
}

void record(cl_program program, const DriverBuild& build) {
  const std::string key = build.recipe->key();
  std::string stem;
  try {
    RecordedDevice device{detail::LiveDevice::of(build.device),
                          detail::ask_about(program, build.device)};
    device.answers.given_options = build.options;
    device.answers.unit_logs = build.unit_logs;
    add_recorded(settings().record, {*build.recipe, {device}});
    stem = settings().record + "/" + key;
    report({"recorded", key});
  } catch (const std::exception& error) {
    report({"not recorded", key, error.what()});
  }
  update(program, [&](KnownProgram& known) {
    for (DriverBuild& each : known.builds) {
      if (each.recipe == build.recipe && each.device == build.device) {
        each = {build.device, nullptr, {}, {}, stem};
      }
    }
  });
}

}  // namespace

DeviceList Step::devices(const DeviceList& all) const {
  if ((count == 0) != (list == nullptr) || (callback == nullptr && data != nullptr)) {
    return {};
  }
  DeviceList chosen;
  for (cl_device_id device : count == 0 ? all : DeviceList(list, list + count)) {
    if (!has(all, device)) {
      return {};
    }
    if (!has(chosen, device)) {
      chosen.push_back(device);
    }
  }
  return chosen;
}

void Step::notify(cl_program program) const {
  if (callback != nullptr) {
    callback(program, data);
  }
}

DeviceList devices_of(cl_context context) {
  return devices_in(
      detail::query_bytes(next.clGetContextInfo, context, cl_context_info{CL_CONTEXT_DEVICES}));
}

DeviceList devices_of(cl_program program) {
  return devices_in(
      detail::query_bytes(next.clGetProgramInfo, program, cl_program_info{CL_PROGRAM_DEVICES}));
}

cl_context context_of(cl_program program) {
  return detail::query<cl_context>(next.clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
}

bool has(const DeviceList& devices, cl_device_id device) {
  return std::count(devices.begin(), devices.end(), device) != 0;
}

bundle::Unit unit_of(const KnownProgram& known, const Step& step,
                     const std::map<std::string, std::string>& headers) {
  if (!known.origin->is_spirv) {
    return bundle::source_unit(known.origin->text, step.options(), headers);
  }
  bundle::Unit unit = *known.origin;
  unit.options = bundle::tidied_options(step.options());
  return unit;
}

std::shared_ptr<const Served> serve(const std::string& key, cl_context context,
                                    const DeviceList& devices, const Step& step,
                                    std::vector<Served::Part> kept) {
  auto served = std::make_shared<Served>(Served{Served::Kind::executable, std::move(kept)});
  const auto load = [&](const detail::StoredCode& last) {
    std::vector<detail::StoredCode> codes;
    for (const Served::Part& part : served->parts) {
      codes.push_back(part.code);
    }
    codes.push_back(last);
    served->twin = detail::load_code(context, codes);
  };
  for (cl_device_id device : devices) {
    // If the driver refuses an image, the next is tried.
    detail::StoredCode code =
        detail::find_code(settings().replay, key, device,
                          [&](const detail::StoredCode& each, const std::string& stem) {
                            require_sound(each, stem);
                            if (device == devices.back()) {
                              load(each);
                            }
                          });
    served->parts.push_back({std::move(code), step.options()});
  }
  report({"served", key, served->parts.back().code.image});
  return served;
}

bool report_failure(const std::string& key, const std::string& reason) {
  if (key.empty() && !settings().record.empty()) {
    report({"not recorded", key, reason});
  }
  if (!settings().replay.empty()) {
    report({"missed", key, reason});
  }
  if (settings().is_strict) {
    std::fprintf(stderr, "clpc: error: the recording cannot serve a build: %s\n", reason.c_str());
  }
  return settings().is_strict;
}

void hand_to_driver(cl_program program, const KnownProgram& known, const DeviceList& devices) {
  DeviceList built = devices;
  if (known.served && !known.is(Served::Kind::refused)) {
    for (const Served::Part& part : known.served->parts) {
      const char* options = part.options.c_str();
      if (has(devices, part.code.device)) {
        continue;
      }
      built.push_back(part.code.device);
      if (known.is(Served::Kind::executable)) {
        next.clBuildProgram(program, 1, &built.back(), options, nullptr, nullptr);
      } else {
        next.clCompileProgram(program, 1, &built.back(), options, 0, nullptr, nullptr, nullptr,
                              nullptr);
      }
    }
  }
  update(program, [&](KnownProgram& changed) {
    changed.served = nullptr;
    changed.compiled = nullptr;
    changed.built_by_driver.insert(changed.built_by_driver.end(), built.begin(), built.end());
    auto& builds = changed.builds;
    builds.erase(
        std::remove_if(builds.begin(), builds.end(),
                       [&](const DriverBuild& build) { return has(devices, build.device); }),
        builds.end());
  });
}

Handle<cl_program> real_object(cl_program program, const KnownProgram& known) {
  if (known.served->twin.get() != nullptr) {
    return known.served->twin;
  }
  // From the text as it was then: the application may have removed its headers since.
  auto served = std::make_shared<Served>(*known.served);
  served->twin =
      detail::compile_unit(known.compiled->units[0], context_of(program), known.compiled->devices);
  update(program, [&](KnownProgram& changed) { changed.served = served; });
  return served->twin;
}

void record_builds(cl_program program) {
  for (const DriverBuild& build : look_up(program).value_or(KnownProgram{}).builds) {
    if (build.recipe && has_succeeded(program, build.device)) {
      record(program, build);
    }
  }
}

}  // namespace clpc::layer
