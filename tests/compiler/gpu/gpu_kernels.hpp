#pragma once

#include <set>

#include "base/files.hpp"
#include "support/on_device.hpp"

namespace clpc::test {

inline std::string gpu_kernel(const std::string& name) {
  return base::read_file(checked_in("tests/compiler/gpu/kernels/" + name));
}

/// The images for tests of sub-groups and `half`, which no CPU driver but Intel's has in full.
inline const char* with_extensions() {
  return Driver::current().name == "intel" ? "spirv:1.4" : "nvidia";
}

/// The lines that a kernel names, where each work-item writes the line of a case that is wrong.
template <class... Arguments>
std::set<int> wrong_lines(const AnyProgram& program, const Queue& queue, const std::string& kernel,
                          const Range& range, std::size_t items, const Arguments&... arguments) {
  const Buffer<int> out{queue, std::vector<int>(items, -1)};
  program.run(kernel, range, out, arguments...);
  const std::vector<int> lines = out.read(queue);
  std::set<int> wrong{lines.begin(), lines.end()};
  wrong.erase(0);
  return wrong;
}

}  // namespace clpc::test
