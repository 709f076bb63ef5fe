#include "layer/sanitizing/programs.hpp"

#include <algorithm>
#include <filesystem>

#include "base/packing.hpp"
#include "base/paths.hpp"
#include "devices/json/device_json.hpp"
#include "layer/sanitizing/compiler.hpp"
#include "layer/sanitizing/registry.hpp"
#include "recording/capture/capture.hpp"
#include "recording/joined.hpp"

namespace clpc::layer::sanitizing {
namespace {

constexpr const char* from_binary =
    "its program came from a binary or from SPIR-V. If the application has a cache, empty that";

struct Program {
  std::optional<std::string> text;
  /// Null until it is built, compiled or linked.
  std::shared_ptr<Executable> executable = {};
};

Registry<cl_program, Program>& programs() {
  static auto& all = *new Registry<cl_program, Program>;
  return all;
}

cl_program create_with_source(cl_context context, cl_uint count, const char** texts,
                              const size_t* sizes, cl_int* status) {
  cl_program program = next.clCreateProgramWithSource(context, count, texts, sizes, status);
  const std::string source = program != nullptr ? joined_source(count, texts, sizes) : "";
  return programs().add(program,
                        std::make_shared<Program>(Program{source.substr(0, source.find('\0'))}));
}

/// Before the driver has it, since a callback may create kernels at once.
template <class Call>
cl_int note_step(cl_program handle, const char* options, std::vector<recording::Header> headers,
                 Call call) {
  const std::shared_ptr<Program> program = programs().find(handle);
  if (!program || !program->text) {
    return call();
  }
  const Unit unit{false, *program->text, options != nullptr ? options : "", {}, std::move(headers)};
  const auto earlier = std::atomic_exchange(&program->executable,
                                            std::make_shared<Executable>(std::vector{unit}, ""));
  const cl_int status = call();
  if (status != CL_SUCCESS) {
    std::atomic_store(&program->executable, earlier);
  }
  return status;
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* list,
                     const char* options, void(CL_CALLBACK* callback)(cl_program, void*),
                     void* data) {
  return note_step(program, options, {}, [&] {
    return next.clBuildProgram(program, count, list, options, callback, data);
  });
}

cl_int compile_program(cl_program program, cl_uint count, const cl_device_id* list,
                       const char* options, cl_uint header_count, const cl_program* given,
                       const char** names, void(CL_CALLBACK* callback)(cl_program, void*),
                       void* data) {
  std::vector<recording::Header> headers;
  for (cl_uint i = 0; given != nullptr && names != nullptr && i < header_count; ++i) {
    if (const auto header = programs().find(given[i]);
        header && header->text && names[i] != nullptr) {
      headers.push_back({names[i], *header->text});
    }
  }
  return note_step(program, options, std::move(headers), [&] {
    return next.clCompileProgram(program, count, list, options, header_count, given, names,
                                 callback, data);
  });
}

cl_program link_program(cl_context context, cl_uint count, const cl_device_id* list,
                        const char* options, cl_uint input_count, const cl_program* inputs,
                        void(CL_CALLBACK* callback)(cl_program, void*), void* data,
                        cl_int* status) {
  std::vector<Unit> units;
  bool has_binary = false;
  for (cl_uint i = 0; inputs != nullptr && i < input_count; ++i) {
    const std::vector<Unit> more = executable_of(inputs[i])->units();
    units.insert(units.end(), more.begin(), more.end());
    has_binary |= more.empty();
  }
  const auto executable = has_binary ? nullptr : std::make_shared<Executable>(units, "");
  cl_program program = programs().add(next.clLinkProgram(context, count, list, options, input_count,
                                                         inputs, nullptr, nullptr, status),
                                      std::make_shared<Program>(Program{std::nullopt, executable}));
  if (program != nullptr && callback != nullptr) {
    callback(program, data);
  }
  return program;
}

}  // namespace

Executable::Executable(std::vector<Unit> units, std::string obstacle)
    : units_{std::move(units)}, obstacle_{std::move(obstacle)} {
  std::error_code ignored;
  working_folder_ = base::path_text(std::filesystem::current_path(ignored));
  try {
    std::transform(units_.begin(), units_.end(), std::back_inserter(captured_), recording::capture);
  } catch (const std::exception&) {
    captured_.clear();  // The compiler reads the files as they are then, and nothing is cached.
  }
}

sanitizer::Reply Executable::compile(sanitizer::Request request, cl_device_id device) const try {
  if (!obstacle_.empty()) {
    return {{}, obstacle_};
  }
  request.settings = settings().sanitizer;
  request.device = devices::describe_fully(detail::LiveDevice::of(device).asker());
  request.working_folder = working_folder_;
  const bool is_unchanged =
      std::all_of(captured_.begin(), captured_.end(), recording::is_unchanged);
  for (std::size_t i = 0; i < units_.size(); ++i) {
    Unit unit = units_[i];
    if (!is_unchanged) {
      unit = recording::joined(captured_[i]);
      unit.options = unit.with_paths(unit.options);
    }
    request.units.push_back({unit.text, unit.options, {}});
    for (const recording::Header& header : unit.headers) {
      request.units.back().headers.push_back({header.name, header.text});
    }
    // With the paths, since findings name them.
    request.key += captured_.empty() ? "" : base::pack(captured_[i].key(), units_[i].options);
  }
  return ask_compiler(request);
} catch (const std::exception& error) {
  return {{}, error.what()};
}

const sanitizer::Reply& Executable::signature(const std::string& kernel, cl_device_id device) {
  const std::lock_guard lock{mutex_};
  const auto [entry, is_new] = signatures_.try_emplace({kernel, device});
  if (is_new) {
    entry->second = compile({kernel}, device);
  }
  return entry->second;
}

Instrumented& Executable::instrumented(const std::string& kernel, cl_device_id device,
                                       std::vector<std::uint64_t> local_size) {
  constexpr std::size_t most_sizes = 4;
  const sanitizer::Reply& known = signature(kernel, device);
  const std::lock_guard lock{mutex_};
  Variants& variants = kernels_[{kernel, device}];
  // Knowing the size spares checks of local arrays, and each size costs a compile.
  if (!known.plan.has_local_variables ||
      (variants.size() >= most_sizes && variants.count(local_size) == 0) ||
      std::count(local_size.begin(), local_size.end(), 0) != 0) {
    local_size.clear();
  }
  const auto [entry, is_new] = variants.try_emplace(local_size);
  if (is_new) {
    entry->second = {known.obstacle.empty() ? compile({kernel, true, local_size}, device) : known};
  }
  return entry->second;
}

std::shared_ptr<Executable> executable_of(cl_program handle) {
  const std::shared_ptr<Program> program = programs().find(handle);
  const std::shared_ptr<Executable> executable =
      program ? std::atomic_load(&program->executable) : nullptr;
  return executable ? executable : std::make_shared<Executable>(std::vector<Unit>{}, from_binary);
}

void hook_programs(cl_icd_dispatch& table) {
  table.clCreateProgramWithSource = create_with_source;
  table.clBuildProgram = build_program;
  table.clCompileProgram = compile_program;
  table.clLinkProgram = link_program;
  table.clRetainProgram = [](cl_program program) {
    programs().retain(program);
    return next.clRetainProgram(program);
  };
  table.clReleaseProgram = [](cl_program program) {
    programs().release(program);
    return next.clReleaseProgram(program);
  };
}

}  // namespace clpc::layer::sanitizing
