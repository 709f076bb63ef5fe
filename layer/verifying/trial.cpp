#include "layer/verifying/trial.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "clpc/error.hpp"
#include "layer/hooks/steps.hpp"
#include "layer/verifying/copies.hpp"

namespace clpc::layer::verifying {
namespace {

using detail::check;
using detail::query;

/// A set of results is also in the host's memory.
constexpr std::uint64_t most_bytes = std::uint64_t{8} << 30;

/// A short kernel is timed until this has passed, or until the last round.
constexpr std::uint64_t enough_nanoseconds = 20'000'000;
constexpr int most_rounds = 11;
constexpr int fewest_rounds = 3;

/// Before a difference is believed, the source must give the same this many more times.
constexpr int further_repeats = 4;

struct Output {
  std::string name;
  cl_mem copy;
  Elements elements;
};

using Results = std::vector<std::string>;

/// The nanoseconds of two runs that followed each other.
struct Round {
  std::uint64_t source;
  std::uint64_t image;
};

/// The one whose ratio is the median. A change in the machine's load spoils only a round or two,
/// whereas each side's shortest time could come from a quiet moment that the other missed.
Round typical(std::vector<Round> rounds) {
  const auto ratio = [](const Round& round) {
    return static_cast<double>(round.image + 1) / static_cast<double>(round.source + 1);
  };
  std::sort(rounds.begin(), rounds.end(),
            [&](const Round& left, const Round& right) { return ratio(left) < ratio(right); });
  return rounds[rounds.size() / 2];
}

Handle<cl_command_queue> profiling_queue(cl_command_queue like) {
  cl_int status = CL_SUCCESS;
  auto queue = Handle<cl_command_queue>::adopt(next.clCreateCommandQueue(
      query<cl_context>(next.clGetCommandQueueInfo, like, CL_QUEUE_CONTEXT),
      query<cl_device_id>(next.clGetCommandQueueInfo, like, CL_QUEUE_DEVICE),
      CL_QUEUE_PROFILING_ENABLE, &status));
  check(status, "create a queue");
  return queue;
}

std::uint64_t room_on(cl_command_queue queue) {
  auto* const device = query<cl_device_id>(next.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  return std::min<std::uint64_t>(
      query<cl_ulong>(next.clGetDeviceInfo, device, CL_DEVICE_GLOBAL_MEM_SIZE) / 4, most_bytes);
}

class Trial {
 public:
  Trial(const Launch& launch, const ProgramPair& programs)
      : launch_{launch},
        queue_{profiling_queue(launch.queue)},
        copies_{context_of(programs.from_source.get()), queue_.get(), room_on(launch.queue)},
        source_{detail::create_kernel(programs.from_source.get(), launch.kernel)},
        image_{detail::create_kernel(programs.from_image.get(), launch.kernel)} {
    const auto count = query<cl_uint>(next.clGetKernelInfo, source_.get(), CL_KERNEL_NUM_ARGS);
    for (cl_uint index = 0; index < count; ++index) {
      set_argument(index);
    }
  }

  /// The two take turns, so that program-scope variables change alike. The first round is not
  /// timed, since some drivers compile in it.
  Event run() {
    time(source_);
    const Results expected = results();
    time(image_);
    const Comparison comparison = compare_with(expected);
    Event outcome{comparison.difference.empty() ? EventKind::same : EventKind::different, "",
                  comparison.difference};
    outcome.largest_ulp = comparison.largest;
    const int repeats = outcome.kind == EventKind::different ? 1 + further_repeats : 1;
    std::vector<Round> rounds;
    std::uint64_t spent = 0;
    for (int round = 0; round < std::max(repeats, fewest_rounds) ||
                        (round < most_rounds && spent < enough_nanoseconds);
         ++round) {
      const std::uint64_t taken = time(source_);
      if (round < repeats && outcome.kind != EventKind::unrepeatable &&
          !compare_with(expected).difference.empty()) {
        outcome.kind = EventKind::unrepeatable;
        outcome.detail.clear();
      }
      spent += taken;
      rounds.push_back({taken, time(image_)});
    }
    const Round chosen = typical(rounds);
    outcome.source_nanoseconds = chosen.source;
    outcome.image_nanoseconds = chosen.image;
    return outcome;
  }

 private:
  void set_argument(cl_uint index) {
    const auto given = launch_.arguments.find(index);
    if (given == launch_.arguments.end()) {
      throw Error{"it takes a pointer to shared memory"};
    }
    Argument argument = given->second;
    const auto ask = [&](cl_kernel_arg_info property) {
      return detail::query_text(next.clGetKernelArgInfo, source_.get(), index, property);
    };
    cl_kernel_arg_address_qualifier space = 0;
    check(next.clGetKernelArgInfo(source_.get(), index, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                                  sizeof space, &space, nullptr),
          "ask about an argument");
    const std::string type = ask(CL_KERNEL_ARG_TYPE_NAME);
    cl_mem memory = nullptr;
    if (argument.bytes &&
        (space == CL_KERNEL_ARG_ADDRESS_GLOBAL || base::starts_with(type, "image"))) {
      argument.bytes->copy(reinterpret_cast<char*>(&memory), sizeof(cl_mem));
    }
    if (memory != nullptr) {
      memory = copies_.copy_of(memory);
      argument.bytes->assign(reinterpret_cast<const char*>(&memory), sizeof(cl_mem));
      outputs_.push_back(
          {ask(CL_KERNEL_ARG_NAME), memory, pixels_of(memory).value_or(elements_of(type))});
    }
    for (const Handle<cl_kernel>& kernel : {source_, image_}) {
      check(next.clSetKernelArg(kernel.get(), index, argument.size,
                                argument.bytes ? argument.bytes->data() : nullptr),
            "set an argument");
    }
  }

  /// Runs it on fresh copies, and gives the nanoseconds that it took.
  std::uint64_t time(const Handle<cl_kernel>& kernel) const {
    copies_.restore();
    check(next.clFinish(queue_.get()), "copy the arguments");
    cl_event event = nullptr;
    check(
        next.clEnqueueNDRangeKernel(queue_.get(), kernel.get(), launch_.dimensions, launch_.offset,
                                    launch_.global, launch_.local, 0, nullptr, &event),
        "launch it");
    const auto owner = Handle<cl_event>::adopt(event);
    check(next.clWaitForEvents(1, &event), "run it");
    return query<cl_ulong>(next.clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END) -
           query<cl_ulong>(next.clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START);
  }

  Results results() const {
    Results all;
    for (const Output& output : outputs_) {
      copies_.read(output.copy, all.emplace_back());
    }
    return all;
  }

  /// What the last run wrote.
  Comparison compare_with(const Results& expected) {
    Comparison all;
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      const Output& output = outputs_[i];
      copies_.read(output.copy, last_read_);
      const Comparison one =
          compare(expected[i], last_read_, output.elements, settings().tolerance.value_or(0));
      all.largest = std::max(all.largest, one.largest);
      if (all.difference.empty() && !one.difference.empty()) {
        all.difference = "'" + output.name + "' differs " + one.difference;
      }
    }
    return all;
  }

  const Launch& launch_;
  Handle<cl_command_queue> queue_;
  Copies copies_;
  Handle<cl_kernel> source_;
  Handle<cl_kernel> image_;
  std::vector<Output> outputs_;
  /// It is used again, since getting new pages takes longer than reading a buffer into them.
  std::string last_read_;
};

}  // namespace

Event try_both(const Launch& launch, const ProgramPair& programs) {
  return Trial{launch, programs}.run();
}

}  // namespace clpc::layer::verifying
