#include "launch/kernel_arguments.hpp"

#include <algorithm>
#include <limits>

#include "clpc/error.hpp"
#include "objects/memory_checks.hpp"
#include "objects/message.hpp"

namespace clpc::detail {

KernelArguments::KernelArguments(const format::Kernel& kernel, cl_kernel native,
                                 const DeviceFacts& device)
    : kernel_{kernel},
      native_{native},
      count_{kernel.parameter_names.size()},
      keys_{std::make_unique<std::uint64_t[]>(count_)},
      max_local_memory_{device.number(CL_DEVICE_LOCAL_MEM_SIZE)},
      has_svm_{device.has_svm()} {
  // Asked before any argument is set, since local arguments count into it.
  api().clGetKernelWorkGroupInfo(native, device.device(), CL_KERNEL_LOCAL_MEM_SIZE,
                                 sizeof own_local_memory_, &own_local_memory_, nullptr);
}

void KernelArguments::check_totals(const Argument* arguments, std::size_t count) const {
  if (count != count_) {
    throw_error({"it takes ", count_, " arguments, not ", count}, CL_INVALID_KERNEL_ARGS);
  }
  // Not left to the driver: PoCL aborts, or overruns the memory.
  std::uint64_t total = own_local_memory_;
  for (std::size_t i = 0; i < count; ++i) {
    if (arguments[i].kind == Kind::local) {
      total += std::min<std::uint64_t>(arguments[i].size,
                                       std::numeric_limits<std::uint64_t>::max() - total);
    }
  }
  if (total > max_local_memory_) {
    throw_error({"it needs ", total, " bytes of local memory, and the device's limit is ",
                 max_local_memory_},
                CL_OUT_OF_RESOURCES);
  }
}

void KernelArguments::set_with_checks(const Argument* arguments, cl_uint index) {
  keys_[index] = 0;
  if (arguments[index].kind == Kind::local) {
    check_totals(arguments, count_);
  }
  try {
    check(set_one(index, arguments[index]), "set it");
  } catch (const Error& error) {
    throw_error({"argument '", kernel_.parameter_names[index], "': ", error.what()},
                error.status());
  }
}

cl_int KernelArguments::set_one(cl_uint index, const Argument& argument) const {
  const auto memory = static_cast<cl_mem>(const_cast<void*>(argument.value));
  switch (argument.kind) {
    case Kind::bytes:
    case Kind::held:
      return set_bytes_(native_, index, argument.size, argument.bytes());
    case Kind::local:
      // Drivers refuse a size of zero, which is what a size computed from an empty input gives.
      return set_bytes_(native_, index, std::max<std::size_t>(argument.size, 1), nullptr);
    case Kind::svm:
      if (!has_svm_) {
        throw_error({"the device has no shared virtual memory"}, CL_INVALID_OPERATION);
      }
      return api().clSetKernelArgSVMPointer(native_, index, argument.value);
    case Kind::too_small:
    case Kind::too_large:
      throw_error({argument.kind == Kind::too_small ? "-" : "",
                   *static_cast<const std::uint64_t*>(argument.value), " does not fit its ",
                   argument.size * 8, "-bit type"},
                  CL_INVALID_ARG_VALUE);
    case Kind::foreign_buffer:
      check_buffer(memory, argument.access);
      break;
    case Kind::foreign_image:
      check_image(memory, argument.shape, argument.access);
      break;
    case Kind::foreign_pipe:
      check_pipe(memory, argument.size);
      break;
  }
  return set_bytes_(native_, index, sizeof(cl_mem), static_cast<const void*>(&memory));
}

}  // namespace clpc::detail
