// Made-up arguments for kernels of which only the signature is known.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "clpc/clpc.hpp"
#include "runtime/opencl/api.hpp"

namespace clpc::bench {

/// Each kernel works on a square picture. Its images and float buffers hold numbers from 0 to 1,
/// and its other buffers zeros. An integer named like a width or a height is the picture's side,
/// any other is 1, and a float is 0.5.
class Arguments {
 public:
  Arguments(Queue queue, std::size_t side);

  /// Refills the memory, and sets each argument of `kernel`. `described` is the same kernel, from a
  /// build with `-cl-kernel-arg-info`.
  void set(cl_kernel kernel, cl_kernel described);
  /// Gives the seconds that it ran.
  double launch(cl_kernel kernel) const;
  /// The start of each image and buffer that the last `set` used.
  std::vector<float> results() const;

 private:
  /// Memory lasts as long as the process.
  cl_mem buffer(cl_uint index, bool has_floats, std::size_t bytes);
  cl_mem image(cl_uint index);

  Queue queue_;
  std::size_t side_;
  /// Zeros, and then as many random floats.
  cl_mem pristine_;
  cl_sampler sampler_;
  std::map<std::pair<cl_uint, std::size_t>, cl_mem> buffers_;
  std::map<cl_uint, cl_mem> images_;
  std::vector<cl_mem> used_;
  bool has_local_memory_ = false;
};

}  // namespace clpc::bench
