#include "runtime/trace/trace.hpp"

#include <chrono>
#include <cstdlib>
#include <forward_list>
#include <list>
#include <mutex>
#include <thread>

#include "base/this_process.hpp"
#include "devices/drivers.hpp"
#include "runtime/trace/trace_file.hpp"

namespace clpc::detail::trace {
namespace {

/// A queue's row of the timeline.
struct QueueTrack {
  cl_command_queue queue;
  const LiveDevice* device;
  unsigned track;
  /// From the device's clock to the host's. Set once, so that kernels keep their order and gaps.
  Moment offset = 0;
  bool knows_offset = false;
  std::list<Launch> running{};
};

class Recorder {
 public:
  explicit Recorder(const std::string& path) : file_{path} {}

  bool is_open() const { return file_.is_open(); }

  void add_host_span(const char* category, std::string_view name, Moment start,
                     std::initializer_list<TraceFile::Detail> details) {
    const Moment end = now();
    thread_local unsigned track = 0;
    const std::lock_guard lock{mutex_};
    if (track == 0) {
      track = file_.add_track("host thread");
    }
    file_.add_span(track, category, name, start, end, details);
  }

  /// Finished kernels are collected here and not in a callback, which can come after the exit.
  void follow(Launch launch, const LiveDevice& device) {
    const std::lock_guard lock{mutex_};
    track_of(launch.queue, device).running.push_back(std::move(launch));
    for (QueueTrack& queue : queues_) {
      while (!queue.running.empty() && record_if_over(queue, queue.running.front())) {
        queue.running.pop_front();
      }
    }
  }

  /// Waits for nothing: a kernel can depend on an event that never comes.
  void finish() {
    const std::lock_guard lock{mutex_};
    for (QueueTrack& queue : queues_) {
      const auto record = [&] {
        for (const Launch& launch : queue.running) {
          record_if_over(queue, launch);
        }
        queue.running.clear();
      };
      if (has_quirk(*queue.device, devices::Quirk::needs_thread_locals)) {
        std::thread{record}.join();
      } else {
        record();
      }
    }
  }

 private:
  QueueTrack& track_of(cl_command_queue native, const LiveDevice& device) {
    for (QueueTrack& queue : queues_) {
      if (queue.queue == native && queue.device == &device) {
        return queue;
      }
    }
    queues_.push_front({native, &device, file_.add_track("queue on " + device.name)});
    return queues_.front();
  }

  bool record_if_over(QueueTrack& queue, const Launch& launch) {
    cl_event event = launch.event.get();
    cl_int status = CL_INVALID_EVENT;
    api().clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    const auto ask = [&](cl_profiling_info property, Moment& moment) {
      return api().clGetEventProfilingInfo(event, property, sizeof moment, &moment, nullptr) ==
             CL_SUCCESS;
    };
    Moment queued = 0;
    Moment start = 0;
    Moment end = 0;
    if (status == CL_COMPLETE && ask(CL_PROFILING_COMMAND_QUEUED, queued) &&
        ask(CL_PROFILING_COMMAND_START, start) && ask(CL_PROFILING_COMMAND_END, end)) {
      if (!std::exchange(queue.knows_offset, true)) {
        queue.offset = launch.start - queued;
      }
      file_.add_span(queue.track, "kernel", launch.kernel, start + queue.offset, end + queue.offset,
                     {{"global", launch.global_size}, {"local", launch.local_size}});
    }
    return status <= CL_COMPLETE;
  }

  std::mutex mutex_;
  TraceFile file_;
  std::forward_list<QueueTrack> queues_;
};

/// Null if there is no trace, and in a child of `fork()`, which would write over its parent's.
/// Never destroyed, since a global's destructor may launch.
Recorder* recorder() {
  static const base::Origin origin;
  static Recorder* const instance = []() -> Recorder* {
    const std::string path = base::trusted_environment("CLPC_TRACE");
    auto made = path.empty() ? nullptr : std::make_unique<Recorder>(path);
    if (!made || !made->is_open()) {
      return nullptr;
    }
    // The driver has started by now, so this comes before its own clean-up.
    std::atexit([] {
      if (is_on()) {
        recorder()->finish();
      }
    });
    return made.release();
  }();
  return instance != nullptr && !origin.is_inherited() ? instance : nullptr;
}

}  // namespace

Moment now() {
  return std::chrono::nanoseconds{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

bool is_on() {
  return recorder() != nullptr;
}

void load(const std::string& program, const std::string& image, const LiveDevice& device,
          Moment start, bool succeeded) {
  if (is_on()) {
    recorder()->add_host_span(
        "load", program, start,
        {{"image", image}, {"device", device.name}, {"result", succeeded ? "loaded" : "failed"}});
  }
}

void store(const std::string& program, Moment start) {
  if (is_on()) {
    recorder()->add_host_span("store", program, start, {});
  }
}

void launch(Launch launch, const LiveDevice& device) {
  if (is_on()) {
    recorder()->add_host_span("launch", launch.kernel, launch.start,
                              {{"global", launch.global_size}, {"local", launch.local_size}});
    recorder()->follow(std::move(launch), device);
  }
}

}  // namespace clpc::detail::trace
