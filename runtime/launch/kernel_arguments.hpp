#pragma once

#include <vector>

#include "bundle/contents.hpp"
#include "clpc/parameters.hpp"
#include "runtime/opencl/live_device.hpp"

namespace clpc::detail {

/// Checks and sets the arguments of a kernel that nothing else sets any on.
class KernelArguments {
  using Kind = Argument::Kind;

 public:
  KernelArguments(const bundle::Kernel& kernel, cl_kernel native, const LiveDevice& device);

  /// Throws, with the parameter's name, if an argument is not fit to pass.
  void set(const Argument* arguments, std::size_t count);

 private:
  void check_local_memory(const Argument* arguments) const;
  cl_int set_checked(cl_uint index, const Argument& argument) const;

  const bundle::Kernel& kernel_;
  cl_kernel native_;
  decltype(Api::clSetKernelArg) set_bytes_ = api().clSetKernelArg;
  std::size_t count_;
  /// For each parameter, the key of the argument that the kernel has.
  std::vector<std::uint64_t> keys_;
  std::uint64_t own_local_memory_ = 0;
  std::uint64_t max_local_memory_;
  bool has_svm_;
};

}  // namespace clpc::detail
