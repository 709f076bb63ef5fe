// Usage: launch_cost
// The host's time for a launch with 6 arguments, against bare clSetKernelArg and enqueue. Both
// sides ask for an event, or neither does.
#include <sstream>

#include "../pairs.hpp"
#include "runtime/opencl/api.hpp"
#include "six.hpp"

namespace {

thread_local std::size_t allocations = 0;

constexpr int processes = 15;
constexpr int rounds = 301;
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

struct Case {
  const char* what;
  Change change;
  bool with_event;
};

constexpr Change everything{true, true, true};
constexpr Case cases[] = {{"a launch, the same each time", {}, true},
                          {"a launch with new scalars and a new range", {true, true, false}, true},
                          {"with other buffers too", everything, true},
                          {"that with no event", everything, false}};

clpc::bench::Comparison compare(Contenders& contenders, const Case& each) {
  const clpc::WaitList after = each.with_event ? clpc::WaitList{} : clpc::no_event;
  const auto with_clpc = [&](const Values& values) { contenders.with_clpc(values, after); };
  const auto bare = [&](const Values& values) { contenders.bare(values, each.with_event); };
  return clpc::bench::compare(
      rounds, [&] { return contenders.time(each.change, with_clpc); },
      [&] { return contenders.time(each.change, bare); });
}

/// Prints the allocations of one batch, and then each case's two times and their ratio.
void measure_once() {
  Contenders contenders;
  const auto launch_some = [&] {
    contenders.time(everything, [&](const Values& values) { contenders.with_clpc(values, {}); });
  };
  launch_some();
  const std::size_t before = allocations;
  launch_some();
  std::printf("%zu\n", allocations - before);
  for (const Case& each : cases) {
    const auto times = compare(contenders, each);
    std::printf("%f %f %f\n", times.subject * 1e9, times.baseline * 1e9, times.ratio);
  }
  contenders.check();
}

/// Where a process's code happens to lie moves its ratios by 0.02, so this takes several.
void measure(const char* self) {
  std::size_t made = 0;
  std::vector<double> figures[std::size(cases)][3];
  for (int i = 0; i < processes; ++i) {
    std::istringstream output{clpc::bench::output_of({self, "--once"})};
    output.exceptions(std::ios::failbit);
    std::size_t count = 0;
    output >> count;
    made = std::max(made, count);
    for (auto& row : figures) {
      for (std::vector<double>& column : row) {
        output >> column.emplace_back();
      }
    }
  }
  using clpc::bench::median;
  clpc::bench::print_row("100 launches with 6 arguments", "", std::to_string(made) + " allocations",
                         "none", made == 0);
  for (std::size_t i = 0; i < std::size(cases); ++i) {
    const auto& [own, bare, ratios] = figures[i];
    clpc::bench::print_row(
        cases[i].what, "bare `clSetKernelArg` and enqueue",
        clpc::bench::text("%.3f×: %.0f ns and %.0f ns", median(ratios), median(own), median(bare)),
        "1.10×", median(ratios) <= 1.10);
  }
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

int main(int argc, char** argv) {
  return clpc::bench::run([&] { argc > 1 ? measure_once() : measure(argv[0]); });
}
