// Usage: launch_cost
// The host's time for a launch with 6 arguments, against bare clSetKernelArg and enqueue. A
// launcher gives an event, so the bare calls ask for one too, except where the output says
// otherwise.
#include "../pairs.hpp"
#include "opencl/api.hpp"
#include "six.hpp"

namespace {

thread_local std::size_t allocations = 0;

constexpr int rounds = 1001;
constexpr int launches = 100;

void measure() {
  const clpc::Queue queue;
  const kernels::six::Program program{queue};
  clpc::Buffer<int> out{queue, std::vector{0, 0}};
  const clpc::Buffer<int> zero{queue, std::vector{0}};
  const clpc::Buffer<int> one{queue, std::vector{1}};
  int launched = 0;

  // `i` decides the scalars and the range.
  const auto with_clpc = [&](int i) {
    program.six(queue, 1 + i % 2, out, zero, one, i, 2 * i, float(i));
  };

  const clpc::detail::Api cl = clpc::detail::api();
  cl_kernel kernel = program.kernel("six");
  const cl_mem buffers[] = {out.native(), zero.native(), one.native()};
  const auto bare = [&](int i, cl_event* event) {
    const int twice = 2 * i;
    const auto real = float(i);
    const std::size_t global = 1 + i % 2;
    const std::size_t local = 1;
    for (cl_uint k = 0; k < 3; ++k) {
      cl.clSetKernelArg(kernel, k, sizeof(cl_mem), static_cast<const void*>(&buffers[k]));
    }
    cl.clSetKernelArg(kernel, 3, sizeof i, &i);
    cl.clSetKernelArg(kernel, 4, sizeof twice, &twice);
    cl.clSetKernelArg(kernel, 5, sizeof real, &real);
    cl.clEnqueueNDRangeKernel(queue.native(), kernel, 1, nullptr, &global, &local, 0, nullptr,
                              event);
  };
  const auto bare_with_event = [&](int i) {
    cl_event event = nullptr;
    bare(i, &event);
    cl.clReleaseEvent(event);
  };
  const auto bare_without_event = [&](int i) { bare(i, nullptr); };

  const auto timed = [&](auto launch, int step) {
    return [&, launch, step] {
      const double seconds = clpc::bench::seconds_for([&] {
        for (int i = 0; i < launches; ++i) {
          launch(i * step);
        }
      });
      queue.finish();
      launched += launches;
      return seconds / launches;
    };
  };
  const auto report = [&](const char* what, const char* against, auto baseline, int step,
                          bool has_reach) {
    const auto times = clpc::bench::compare(rounds, timed(with_clpc, step), timed(baseline, step));
    clpc::bench::print_row(what, against,
                           clpc::bench::text("%.3f×: %.0f ns and %.0f ns", times.ratio,
                                             times.subject * 1e9, times.baseline * 1e9),
                           has_reach ? "1.05×" : "", times.ratio <= 1.05);
  };

  timed(with_clpc, 1)();
  const std::size_t before = allocations;
  timed(with_clpc, 1)();
  const std::size_t made = allocations - before;
  clpc::bench::print_row("100 launches with 6 arguments", "", std::to_string(made) + " allocations",
                         "none", made == 0);
  constexpr const char* bare_calls = "bare `clSetKernelArg` and enqueue";
  report("a launch, the same each time", bare_calls, bare_with_event, 0, true);
  report("a launch with new scalars", bare_calls, bare_with_event, 2, true);
  report("a launch with new scalars and a new range", bare_calls, bare_with_event, 1, true);
  report("the same", "bare calls that ask for no event", bare_without_event, 1, false);
  if (out.read(queue)[0] != launched) {
    throw std::runtime_error{"the kernels' sum is wrong"};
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

int main() {
  return clpc::bench::run(measure);
}
