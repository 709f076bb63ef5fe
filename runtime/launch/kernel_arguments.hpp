#pragma once

#include <optional>
#include <vector>

#include "bundle/contents.hpp"
#include "clpc/parameters.hpp"
#include "runtime/opencl/live_device.hpp"

namespace clpc::detail {

/// Checks and sets the arguments of a kernel that nothing else sets any on.
class KernelArguments {
  using Kind = Argument::Kind;

 public:
  /// Unless `is_as_described`, the kernel has definitions that its description was made without.
  KernelArguments(const bundle::Kernel& kernel, cl_kernel native, const LiveDevice& device,
                  bool is_as_described);

  /// Throws, with the parameter's name, if an argument is not fit to pass.
  void set(const Argument* arguments, std::size_t count, cl_context context);

  /// Whether any launch has passed shared virtual memory.
  bool has_seen_svm() const { return has_seen_svm_; }
  bool has_seen_sampler() const { return has_seen_sampler_; }

  /// Names a buffer for a `constant` parameter that is past the device's limit; empty if none is.
  /// Such a launch is not refused, since several drivers run it rightly.
  std::string oversized_constant(const Argument* arguments) const;

 private:
  void check_local_memory(const Argument* arguments) const;
  std::optional<Access> needed_access(cl_uint index, Access declared) const;
  cl_int set_checked(cl_uint index, const Argument& argument, cl_context context);

  const bundle::Kernel& kernel_;
  cl_kernel native_;
  decltype(Api::clSetKernelArg) set_bytes_ = api().clSetKernelArg;
  std::size_t count_;
  /// For each parameter, the key of the argument that the kernel has.
  std::vector<std::uint64_t> keys_;
  std::uint64_t own_local_memory_ = 0;
  std::uint64_t max_local_memory_;
  std::uint64_t max_constant_memory_;
  bool has_svm_;
  bool is_as_described_;
  bool has_seen_svm_ = false;
  bool has_seen_sampler_ = false;
};

}  // namespace clpc::detail
