#include "layer/verifying/verifying.hpp"

#include <atomic>
#include <cstring>
#include <mutex>

#include "clpc/error.hpp"
#include "layer/hooks/new_kernels.hpp"
#include "layer/hooks/steps.hpp"
#include "layer/verifying/references.hpp"
#include "runtime/loading/verification.hpp"

namespace clpc::layer {
namespace verifying {
namespace {

/// Of each kernel. After these, a launch is compared if its number is a power of two.
constexpr std::uint64_t first_launches = 8;

cl_icd_dispatch below{};

/// A program from machine code. It is kept to the end, so no other can get its address.
struct Subject {
  std::string key;
  std::shared_ptr<const Served> served;
  Handle<cl_program> loaded_by_runtime = {};
  std::optional<ProgramPair> pair = {};
  /// Why there is no pair.
  std::string obstacle = {};
  std::map<std::string, std::uint64_t> launches = {};
};

struct State {
  std::mutex arguments_mutex;
  std::map<cl_kernel, std::map<cl_uint, Argument>> arguments;
  /// One launch is compared at a time, so that none disturbs another's time.
  std::mutex trial_mutex;
  std::map<const void*, Subject> subjects;
  /// While there is one, waiting for a queue might never end.
  std::atomic<int> open_user_events{0};
};

State& state() {
  static State& all = *new State;
  return all;
}

template <class Use>
auto with_arguments(Use use) {
  const std::lock_guard lock{state().arguments_mutex};
  return use(state().arguments);
}

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  const cl_int status = below.clSetKernelArg(kernel, index, size, value);
  if (status == CL_SUCCESS) {
    const auto bytes = value != nullptr
                           ? std::optional{std::string{static_cast<const char*>(value), size}}
                           : std::nullopt;
    with_arguments([&](auto& all) { all[kernel][index] = {size, bytes}; });
  }
  return status;
}

cl_int set_pointer(cl_kernel kernel, cl_uint index, const void* pointer) {
  with_arguments([&](auto& all) { all[kernel].erase(index); });
  return below.clSetKernelArgSVMPointer(kernel, index, pointer);
}

/// Its handle may have been another kernel's.
cl_kernel with_arguments_of(cl_kernel kernel, cl_kernel model) {
  with_arguments([&](auto& all) { all[kernel] = std::map{all[model]}; });
  return kernel;
}

cl_int create_kernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count) {
  return create_noted_kernels(below, program, room, kernels, count,
                              [](cl_kernel kernel) { with_arguments_of(kernel, nullptr); });
}

/// Null if the kernel does not come from machine code of clpc's.
Subject* subject_of(cl_kernel kernel) {
  const std::optional<KnownKernel> known = look_up(kernel);
  auto& subjects = state().subjects;
  if (known && known->served) {
    return &subjects
                .try_emplace(known->served.get(),
                             Subject{known->served->parts[0].code.key, known->served})
                .first->second;
  }
  const auto found = known ? subjects.find(known->program) : subjects.end();
  return found != subjects.end() ? &found->second : nullptr;
}

const ProgramPair& pair_of(Subject& subject) {
  try {
    if (!subject.pair && subject.obstacle.empty()) {
      subject.pair = build_pair(*subject.served, context_of(subject.served->binary_program.get()));
    }
  } catch (const std::exception& error) {
    subject.obstacle = error.what();
  }
  return subject.pair ? *subject.pair : throw Error{subject.obstacle};
}

void compare_if_sampled(cl_kernel kernel, Launch launch, cl_uint count, const cl_event* after) {
  const std::lock_guard lock{state().trial_mutex};
  Subject* subject = subject_of(kernel);
  if (subject == nullptr || launch.global == nullptr) {
    return;
  }
  launch.kernel =
      detail::query_text(next.clGetKernelInfo, kernel, cl_kernel_info{CL_KERNEL_FUNCTION_NAME});
  if (const std::uint64_t number = ++subject->launches[launch.kernel];
      number > first_launches && (number & (number - 1)) != 0) {
    return;
  }
  launch.arguments = with_arguments([&](auto& all) { return all[kernel]; });
  Event outcome;
  try {
    const ProgramPair& pair = pair_of(*subject);
    if (state().open_user_events > 0) {
      throw Error{"it may be waiting for a user event"};
    }
    detail::check(count != 0 ? next.clWaitForEvents(count, after) : CL_SUCCESS,
                  "wait for its events");
    detail::check(next.clFinish(launch.queue), "wait for its queue");
    outcome = try_both(launch, pair);
  } catch (const std::exception& error) {
    outcome = {EventKind::not_compared, "", error.what()};
  }
  outcome.key = subject->key;
  outcome.kernels = {launch.kernel};
  report(outcome);
}

cl_int launch_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                    const size_t* offset, const size_t* global, const size_t* local, cl_uint count,
                    const cl_event* after, cl_event* event) {
  compare_if_sampled(kernel, {queue, "", {}, dimensions, offset, global, local}, count, after);
  return below.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count,
                                      after, event);
}

cl_int launch_task(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* after,
                   cl_event* event) {
  const size_t one = 1;
  compare_if_sampled(kernel, {queue, "", {}, 1, nullptr, &one, &one}, count, after);
  return below.clEnqueueTask(queue, kernel, count, after, event);
}

void add_runtimes_program(const char* name, cl_program loaded, cl_program from_source,
                          cl_program from_image) {
  Subject subject{name, nullptr, Handle<cl_program>::share(loaded)};
  try {
    if (from_source == nullptr) {
      throw Error{"its bundle has no source that this driver builds"};
    }
    require_silence(
        detail::query_text(next.clGetProgramInfo, from_source, cl_program_info{CL_PROGRAM_SOURCE}));
    subject.pair = {Handle<cl_program>::share(from_source), Handle<cl_program>::share(from_image)};
  } catch (const Error& error) {
    subject.obstacle = error.what();
  }
  const std::lock_guard lock{state().trial_mutex};
  state().subjects.emplace(loaded, std::move(subject));
}

void* find_function(cl_platform_id platform, const char* name) {
  const detail::VerifyProgram function = add_runtimes_program;
  return name != nullptr && std::strcmp(name, detail::verify_program_name) == 0
             ? reinterpret_cast<void*>(function)
             : below.clGetExtensionFunctionAddressForPlatform(platform, name);
}

}  // namespace
}  // namespace verifying

void hook_verifying(cl_icd_dispatch& table) {
  using namespace verifying;
  below = table;
  table.clSetKernelArg = set_argument;
  table.clSetKernelArgSVMPointer = set_pointer;
  table.clCreateKernel = [](cl_program program, const char* name, cl_int* status) {
    return with_arguments_of(below.clCreateKernel(program, name, status), nullptr);
  };
  table.clCloneKernel = [](cl_kernel kernel, cl_int* status) {
    return with_arguments_of(below.clCloneKernel(kernel, status), kernel);
  };
  table.clCreateKernelsInProgram = create_kernels;
  table.clCreateUserEvent = [](cl_context context, cl_int* status) {
    cl_event event = below.clCreateUserEvent(context, status);
    state().open_user_events += event != nullptr ? 1 : 0;
    return event;
  };
  table.clSetUserEventStatus = [](cl_event event, cl_int outcome) {
    const cl_int status = below.clSetUserEventStatus(event, outcome);
    state().open_user_events -= status == CL_SUCCESS ? 1 : 0;
    return status;
  };
  table.clEnqueueNDRangeKernel = launch_range;
  table.clEnqueueTask = launch_task;
  table.clGetExtensionFunctionAddressForPlatform = find_function;
}

}  // namespace clpc::layer
