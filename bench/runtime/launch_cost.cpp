// Usage: launch_cost
// The host's time for a launch with 6 arguments, against bare clSetKernelArg and enqueue. A
// launcher gives an event, so the bare calls ask for one too, except where the output says
// otherwise.
#include "opencl/api.hpp"
#include "pairs.hpp"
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
  const auto report = [&](const char* what, auto baseline, int step) {
    const auto times = clpc::bench::compare(rounds, timed(with_clpc, step), timed(baseline, step));
    std::printf("  %-58s %5.0f ns and %5.0f ns   ratio %.3f\n", what, times.subject * 1e9,
                times.baseline * 1e9, times.ratio);
  };

  timed(with_clpc, 1)();
  const std::size_t before = allocations;
  timed(with_clpc, 1)();
  std::printf("A launch with 6 arguments on %s (%s) makes %zu allocations.\n",
              queue.device().name().c_str(), queue.device().platform_name().c_str(),
              allocations - before);
  std::printf("Against bare calls, medians of %d rounds of %d:\n", rounds, launches);
  report("the same launch again", bare_with_event, 0);
  report("the same launch again, bare calls without an event", bare_without_event, 0);
  report("new scalars", bare_with_event, 2);
  report("new scalars and range", bare_with_event, 1);
  report("new scalars and range, bare calls without an event", bare_without_event, 1);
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
