#pragma once

#include <memory>

#include "clpc/parameters.hpp"
#include "format/contents.hpp"
#include "opencl/device_facts.hpp"

namespace clpc::detail {

/// Checks and sets the arguments of a kernel that nothing else sets any on.
class KernelArguments {
  using Kind = Argument::Kind;

 public:
  KernelArguments(const format::Kernel& kernel, cl_kernel native, const DeviceFacts& device);

  /// Throws, with the parameter's name, if an argument is not fit to pass.
  void set(const Argument* arguments, std::size_t count) {
    if (count != count_ || own_local_memory_ > max_local_memory_) {
      check_totals(arguments, count);
    }
    std::uint64_t* keys = keys_.get();
    for (std::size_t i = 0; i < count; ++i) {
      const Argument& argument = arguments[i];
      if (argument.key != 0 && argument.key == keys[i]) {
        continue;
      }
      keys[i] = argument.key;
      const auto index = static_cast<cl_uint>(i);
      if ((argument.kind != Kind::bytes && argument.kind != Kind::held) ||
          set_bytes_(native_, index, argument.size, argument.bytes()) != CL_SUCCESS) {
        set_with_checks(arguments, index);
      }
    }
  }

 private:
  [[gnu::cold]] void check_totals(const Argument* arguments, std::size_t count) const;
  /// The slower way, for all but plain bytes, and for finding out why those were refused.
  [[gnu::cold]] void set_with_checks(const Argument* arguments, cl_uint index);
  cl_int set_one(cl_uint index, const Argument& argument) const;

  const format::Kernel& kernel_;
  cl_kernel native_;
  decltype(Api::clSetKernelArg) set_bytes_ = api().clSetKernelArg;
  std::size_t count_;
  /// For each parameter, the key of the argument that the kernel has.
  std::unique_ptr<std::uint64_t[]> keys_;
  std::uint64_t own_local_memory_ = 0;
  std::uint64_t max_local_memory_;
  bool has_svm_;
};

}  // namespace clpc::detail
