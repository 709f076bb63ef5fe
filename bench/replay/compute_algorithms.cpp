// Usage: compute_algorithms [COUNT]
// Boost.Compute's algorithms, on COUNT elements. The default is large enough to time on a GPU.
#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/compute/random.hpp>
#include <iostream>

namespace compute = boost::compute;

int main(int argc, char** argv) try {
  using compute::lambda::_1;
  const std::size_t count = argc > 1 ? std::stoul(argv[1]) : std::size_t{1} << 24;
  compute::command_queue& queue = compute::system::default_queue();
  compute::vector<float> values(count);
  compute::vector<float> results(count);

  compute::threefry_engine<> engine{queue};
  compute::vector<compute::uint_> numbers(count);
  engine.generate(numbers.begin(), numbers.end(), queue);
  compute::transform(numbers.begin(), numbers.end(), values.begin(), (_1 % 1000U) / 1000.0F);
  compute::transform(values.begin(), values.end(), results.begin(), compute::exp<float>{});
  compute::inclusive_scan(values.begin(), values.end(), results.begin());
  compute::copy_if(values.begin(), values.end(), results.begin(), _1 < 0.5F);
  compute::reverse(values.begin(), values.end());
  const float largest = *compute::max_element(values.begin(), values.end());
  float sum = 0;
  compute::reduce(values.begin(), values.end(), &sum);
  compute::sort(numbers.begin(), numbers.end());
  std::cout << largest << ' ' << sum << '\n';
  return compute::is_sorted(numbers.begin(), numbers.end()) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
