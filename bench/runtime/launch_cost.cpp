// Usage: launch_cost
// The host's time for a launch with 6 arguments, against bare clSetKernelArg and enqueue. Both
// sides ask for an event, or neither does.
#include "../pairs.hpp"
#include "opencl/api.hpp"
#include "six.hpp"

namespace {

thread_local std::size_t allocations = 0;

constexpr int rounds = 1001;
constexpr int launches = 100;

/// What differs from one launch to the next.
struct Change {
  bool scalars = false;
  bool range = false;
  bool buffers = false;
};

/// One launch's arguments. Whichever they are, the first work-item adds 1 to `out[0]`.
struct Values {
  Values(int launch, const Change& change)
      : number{change.scalars ? launch : 0},
        items{1 + std::size_t(change.range ? launch % 2 : 0)},
        side{change.buffers ? launch % 2 : 0} {}

  int number;
  std::size_t items;
  int side;
};

class Contenders {
 public:
  void with_clpc(const Values& values, const clpc::WaitList& after) {
    const auto [number, items, side] = values;
    program_.six(queue_, items, outs_[side], ins_[side], ins_[1 - side], number, 2 * number,
                 float(number), after);
  }

  void bare(const Values& values, bool with_event) const {
    const auto [number, items, side] = values;
    const int twice = 2 * number;
    const auto real = float(number);
    const std::size_t local = 1;
    const cl_mem buffers[] = {outs_[side].native(), ins_[side].native(), ins_[1 - side].native()};
    for (cl_uint k = 0; k < 3; ++k) {
      cl_.clSetKernelArg(kernel_, k, sizeof(cl_mem), static_cast<const void*>(&buffers[k]));
    }
    cl_.clSetKernelArg(kernel_, 3, sizeof number, &number);
    cl_.clSetKernelArg(kernel_, 4, sizeof twice, &twice);
    cl_.clSetKernelArg(kernel_, 5, sizeof real, &real);
    cl_event event = nullptr;
    cl_.clEnqueueNDRangeKernel(queue_.native(), kernel_, 1, nullptr, &items, &local, 0, nullptr,
                               with_event ? &event : nullptr);
    if (with_event) {
      cl_.clReleaseEvent(event);
    }
  }

  /// The time of one launch, from a batch of them.
  template <class Launch>
  double time(const Change& change, Launch launch) {
    const double seconds = clpc::bench::seconds_for([&] {
      for (int i = 0; i < launches; ++i) {
        launch(Values{i, change});
      }
    });
    queue_.finish();
    launched_ += launches;
    return seconds / launches;
  }

  void check() const {
    if (outs_[0].read(queue_)[0] + outs_[1].read(queue_)[0] != launched_) {
      throw std::runtime_error{"the kernels' sum is wrong"};
    }
  }

 private:
  const clpc::Queue queue_;
  const kernels::six::Program program_{queue_};
  const clpc::detail::Api cl_ = clpc::detail::api();
  cl_kernel kernel_ = program_.kernel("six");
  clpc::Buffer<int> outs_[2] = {{queue_, std::vector{0, 0}}, {queue_, std::vector{0, 0}}};
  const clpc::Buffer<int> ins_[2] = {{queue_, std::vector{0}}, {queue_, std::vector{1}}};
  int launched_ = 0;
};

void report(Contenders& contenders, const char* what, const Change& change, bool with_event) {
  const clpc::WaitList after = with_event ? clpc::WaitList{} : clpc::no_event;
  const auto times = clpc::bench::compare(
      rounds,
      [&] {
        return contenders.time(change, [&](auto each) { contenders.with_clpc(each, after); });
      },
      [&] {
        return contenders.time(change, [&](auto each) { contenders.bare(each, with_event); });
      });
  clpc::bench::print_row(what, "bare `clSetKernelArg` and enqueue",
                         clpc::bench::text("%.3f×: %.0f ns and %.0f ns", times.ratio,
                                           times.subject * 1e9, times.baseline * 1e9),
                         "1.05×", times.ratio <= 1.05);
}

void measure() {
  Contenders contenders;
  const Change everything{true, true, true};
  const auto launch_some = [&] {
    contenders.time(everything, [&](auto each) { contenders.with_clpc(each, {}); });
  };
  launch_some();
  const std::size_t before = allocations;
  launch_some();
  const std::size_t made = allocations - before;
  clpc::bench::print_row("100 launches with 6 arguments", "", std::to_string(made) + " allocations",
                         "none", made == 0);
  report(contenders, "a launch, the same each time", {}, true);
  report(contenders, "a launch with new scalars and a new range", {true, true, false}, true);
  report(contenders, "with other buffers too", everything, true);
  report(contenders, "that with no event", everything, false);
  contenders.check();
}

}  // namespace

// The C++ library is linked statically, so the driver's allocations do not come here.
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  return std::malloc(size);
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
  std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

int main() {
  return clpc::bench::run(measure);
}
