// A program for the posed device may have built-ins that the real driver lacks. Then it is said to
// be built, and gets empty kernels that are never launched, so that the application goes on to its
// next program.
#include <algorithm>
#include <mutex>

#include "base/text.hpp"
#include "bundle/option_words.hpp"
#include "clpc/error.hpp"
#include "layer/hooks/new_kernels.hpp"
#include "layer/hooks/reply.hpp"
#include "layer/hooks/steps.hpp"
#include "layer/posing/real_driver.hpp"
#include "recording/capture/capture.hpp"
#include "recording/capture/kernel_names.hpp"

namespace clpc::layer::posing {
namespace {

using Names = std::vector<std::string>;

/// A handle's entry is renewed whenever the driver gives that handle out.
struct Pretences {
  std::mutex mutex;
  /// For each program that could not be built, one with its kernels, all empty.
  std::map<cl_program, cl_program> empty_programs;
  std::set<cl_kernel> empty_kernels;
  std::set<std::string> reported;
};

Pretences& pretences() {
  static Pretences& all = *new Pretences;
  return all;
}

void set_empty_program(cl_program program, cl_program empty) {
  const std::lock_guard lock{pretences().mutex};
  pretences().empty_programs[program] = empty;
}

/// The program itself if it is really built.
cl_program in_place_of(cl_program program) {
  const std::lock_guard lock{pretences().mutex};
  cl_program empty = pretences().empty_programs[program];
  return empty != nullptr ? empty : program;
}

cl_kernel noted(cl_kernel kernel, bool is_empty) {
  const std::lock_guard lock{pretences().mutex};
  is_empty ? void(pretences().empty_kernels.insert(kernel))
           : void(pretences().empty_kernels.erase(kernel));
  return kernel;
}

bool is_empty(cl_kernel kernel) {
  const std::lock_guard lock{pretences().mutex};
  return kernel != nullptr && pretences().empty_kernels.count(kernel) != 0;
}

cl_program build_empty(cl_context context, const Names& kernels) {
  std::string source = "\n";
  for (const std::string& name : kernels) {
    source +=
        base::is_identifier(name) ? "#undef " + name + "\nkernel void " + name + "(void) {}\n" : "";
  }
  const char* text = source.c_str();
  cl_program program = real.clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
  real.clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
  return program;
}

Names kernels_in(cl_program program, const std::string& options) {
  Unit unit{false,
            detail::query_text(real.clGetProgramInfo, program, cl_program_info{CL_PROGRAM_SOURCE}),
            options};
  try {
    return recording::guess_kernel_names({recording::capture(unit)});
  } catch (const std::runtime_error&) {
    return recording::guess_kernel_names({unit});
  }
}

/// Only OpenCL's own, since the rest are the posed vendor's.
std::string options_for_real_driver(const char* given) try {
  Names kept;
  for (const bundle::BuildOption& option : bundle::parse_options(given != nullptr ? given : "")) {
    const std::string word = option.word();
    if (!option.kind.empty() || base::has_word("-w -create-library -enable-link-options", word) ||
        base::starts_with(word, "-cl-std=") ||
        base::has_word("-cl-kernel-arg-info -cl-single-precision-constant", word)) {
      kept.push_back(option.written);
    }
  }
  return base::join(kept, " ");
} catch (const Error&) {
  return given;
}

/// Gives the status that the application is to see.
cl_int after_step(cl_int status, cl_program program, const Step& step) {
  const bool is_refused =
      status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE ||
      status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_COMPILER_OPTIONS;
  if (status != CL_SUCCESS && !is_refused) {
    return status;
  }
  set_empty_program(
      program,
      is_refused ? build_empty(context_of(program), kernels_in(program, step.options())) : nullptr);
  step.notify(program);
  return CL_SUCCESS;
}

cl_int build(cl_program program, cl_uint count, const cl_device_id* list, const char* options,
             Notify callback, void* data) {
  return after_step(real.clBuildProgram(program, count, list,
                                        options_for_real_driver(options).c_str(), nullptr, nullptr),
                    program, {count, list, options, callback, data});
}

cl_int compile(cl_program program, cl_uint count, const cl_device_id* list, const char* options,
               cl_uint header_count, const cl_program* headers, const char** names, Notify callback,
               void* data) {
  return after_step(
      real.clCompileProgram(program, count, list, options_for_real_driver(options).c_str(),
                            header_count, headers, names, nullptr, nullptr),
      program, {count, list, options, callback, data});
}

cl_program link(cl_context context, cl_uint count, const cl_device_id* list, const char* options,
                cl_uint input_count, const cl_program* inputs, Notify callback, void* data,
                cl_int* status) {
  const std::vector<cl_program> objects(inputs, inputs + (inputs != nullptr ? input_count : 0));
  const bool are_compiled = std::all_of(objects.begin(), objects.end(), [](cl_program object) {
    return in_place_of(object) == object;
  });
  cl_int outcome = CL_LINK_PROGRAM_FAILURE;
  cl_program program =
      are_compiled
          ? real.clLinkProgram(context, count, list, options_for_real_driver(options).c_str(),
                               input_count, inputs, nullptr, nullptr, &outcome)
          : nullptr;
  set_empty_program(program, nullptr);
  if (outcome == CL_LINK_PROGRAM_FAILURE) {
    std::set<std::string> kernels;
    for (cl_program object : objects) {
      const Names own =
          in_place_of(object) != object ? detail::kernel_names(object) : kernels_in(object, "");
      kernels.insert(own.begin(), own.end());
    }
    program = build_empty(context, {});
    set_empty_program(program, build_empty(context, {kernels.begin(), kernels.end()}));
    outcome = CL_SUCCESS;
  }
  set_status(status, outcome);
  if (program != nullptr) {
    Step{count, list, options, callback, data}.notify(program);
  }
  return program;
}

cl_program create_with_source(cl_context context, cl_uint count, const char** texts,
                              const size_t* sizes, cl_int* status) {
  cl_program program = real.clCreateProgramWithSource(context, count, texts, sizes, status);
  set_empty_program(program, nullptr);
  return program;
}

cl_program create_with_il(cl_context context, const void* il, size_t size, cl_int* status) {
  const bool takes_spirv =
      !detail::query_text(real.clGetDeviceInfo, real_device(), cl_device_info{CL_DEVICE_IL_VERSION})
           .empty();
  const char* no_source = "#error This driver takes no SPIR-V";
  cl_program program =
      takes_spirv ? real.clCreateProgramWithIL(context, il, size, status)
                  : real.clCreateProgramWithSource(context, 1, &no_source, nullptr, status);
  set_empty_program(program, nullptr);
  return program;
}

cl_int get_program_info(cl_program program, cl_program_info property, size_t room, void* value,
                        size_t* size) {
  const bool is_about_code = property == CL_PROGRAM_NUM_KERNELS ||
                             property == CL_PROGRAM_KERNEL_NAMES ||
                             property == CL_PROGRAM_BINARY_SIZES || property == CL_PROGRAM_BINARIES;
  return real.clGetProgramInfo(is_about_code ? in_place_of(program) : program, property, room,
                               value, size);
}

cl_int get_build_info(cl_program program, cl_device_id device, cl_program_build_info property,
                      size_t room, void* value, size_t* size) {
  return real.clGetProgramBuildInfo(in_place_of(program), device, property, room, value, size);
}

/// A kernel may also be missing because a macro gave it its name, or hid it from the real driver.
cl_kernel create_kernel(cl_program program, const char* name, cl_int* status) {
  cl_int outcome = CL_SUCCESS;
  cl_kernel kernel = real.clCreateKernel(in_place_of(program), name, &outcome);
  if (outcome == CL_INVALID_KERNEL_NAME) {
    kernel = real.clCreateKernel(build_empty(context_of(program), {name}), name, &outcome);
  }
  set_status(status, outcome);
  // A binary of an empty program gives kernels that take no arguments either.
  cl_uint arguments = 0;
  real.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof arguments, &arguments, nullptr);
  return noted(kernel, arguments == 0);
}

cl_int create_kernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count) {
  cl_program built = in_place_of(program);
  return create_noted_kernels(real, built, room, kernels, count,
                              [&](cl_kernel kernel) { noted(kernel, built != program); });
}

cl_int get_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info property,
                      size_t room, void* value, size_t* size) {
  const cl_int status = real.clGetKernelWorkGroupInfo(kernel, device, property, room, value, size);
  if (status == CL_SUCCESS && property == CL_KERNEL_WORK_GROUP_SIZE && value != nullptr) {
    size_t& most = *static_cast<size_t*>(value);
    most = std::min<size_t>(most, settings().pose->limits.work_group_size);
  }
  return status;
}

/// A marker takes the place of a launch that cannot run, so that its event still comes.
cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
              const size_t* global, const size_t* local, cl_uint count, const cl_event* after,
              cl_event* event) {
  const cl_int status = is_empty(kernel)
                            ? CL_BUILD_PROGRAM_FAILURE
                            : real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global,
                                                          local, count, after, event);
  const std::string name = status == CL_SUCCESS
                               ? ""
                               : detail::query_text(real.clGetKernelInfo, kernel,
                                                    cl_kernel_info{CL_KERNEL_FUNCTION_NAME});
  if (name.empty()) {
    return status;
  }
  if (const std::lock_guard lock{pretences().mutex}; pretences().reported.insert(name).second) {
    report({EventKind::not_run, "",
            name + (status == CL_BUILD_PROGRAM_FAILURE
                        ? ": the driver could not build it"
                        : ": the driver refused a launch with " + detail::status_text(status))});
  }
  return real.clEnqueueMarkerWithWaitList(queue, count, after, event);
}

}  // namespace

void pose_for_programs(cl_icd_dispatch& table) {
  table.clCreateProgramWithSource = create_with_source;
  table.clCreateProgramWithIL = create_with_il;
  table.clCreateProgramWithBinary = [](auto... arguments) {
    cl_program program = real.clCreateProgramWithBinary(arguments...);
    set_empty_program(program, nullptr);
    return program;
  };
  table.clBuildProgram = build;
  table.clCompileProgram = compile;
  table.clLinkProgram = link;
  table.clGetProgramInfo = get_program_info;
  table.clGetProgramBuildInfo = get_build_info;
  table.clCreateKernel = create_kernel;
  table.clCreateKernelsInProgram = create_kernels;
  table.clGetKernelWorkGroupInfo = get_group_info;
  table.clSetKernelArg = [](cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    return is_empty(kernel) ? CL_SUCCESS : real.clSetKernelArg(kernel, index, size, value);
  };
  table.clEnqueueNDRangeKernel = launch;
  table.clEnqueueTask = [](cl_command_queue queue, cl_kernel kernel, cl_uint count,
                           const cl_event* after, cl_event* event) {
    const size_t one = 1;
    return launch(queue, kernel, 1, nullptr, &one, &one, count, after, event);
  };
}

}  // namespace clpc::layer::posing
