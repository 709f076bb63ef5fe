#include "runtime/launch/kernel_arguments.hpp"

#include <algorithm>
#include <limits>

#include "clpc/error.hpp"
#include "runtime/objects/memory.hpp"

namespace clpc::detail {

KernelArguments::KernelArguments(const bundle::Kernel& kernel, cl_kernel native,
                                 const LiveDevice& device, bool is_as_described)
    : kernel_{kernel},
      native_{native},
      count_{kernel.parameter_names.size()},
      keys_(count_),
      max_local_memory_{device.limits.local_memory},
      max_constant_memory_{device.limits.constant_memory},
      has_svm_{device.has_svm},
      is_as_described_{is_as_described} {
  // Asked before any argument is set, since local arguments count into it.
  check(api().clGetKernelWorkGroupInfo(native, device.native(), CL_KERNEL_LOCAL_MEM_SIZE,
                                       sizeof own_local_memory_, &own_local_memory_, nullptr),
        "ask for its local memory");
}

std::string KernelArguments::oversized_constant(const Argument* arguments) const {
  const auto& constants = kernel_.constant_parameters;
  for (std::size_t i = 0; i < count_; ++i) {
    const std::string& name = kernel_.parameter_names[i];
    const Argument& argument = arguments[i];
    if (std::count(constants.begin(), constants.end(), name) == 0 || argument.value == nullptr ||
        (argument.kind != Kind::held && argument.kind != Kind::foreign_buffer)) {
      continue;
    }
    const auto size =
        query<std::size_t>(api().clGetMemObjectInfo,
                           static_cast<cl_mem>(const_cast<void*>(argument.value)), CL_MEM_SIZE);
    if (size > max_constant_memory_) {
      return "the buffer for '" + name + "' has " + std::to_string(size) +
             " bytes, and the device's limit for constant memory is " +
             std::to_string(max_constant_memory_);
    }
  }
  return {};
}

void KernelArguments::check_local_memory(const Argument* arguments) const {
  // Not left to the driver: PoCL aborts, or overruns the memory.
  std::uint64_t total = own_local_memory_;
  for (std::size_t i = 0; i < count_; ++i) {
    if (arguments[i].kind == Kind::local) {
      total += std::min<std::uint64_t>(arguments[i].size,
                                       std::numeric_limits<std::uint64_t>::max() - total);
    }
  }
  if (total > max_local_memory_) {
    throw Error{"it needs " + std::to_string(total) +
                    " bytes of local memory, and the device's limit is " +
                    std::to_string(max_local_memory_),
                CL_OUT_OF_RESOURCES};
  }
}

void KernelArguments::set(const Argument* arguments, std::size_t count, cl_context context) {
  if (count != count_) {
    throw Error{"it takes " + std::to_string(count_) + " arguments, not " + std::to_string(count),
                CL_INVALID_KERNEL_ARGS};
  }
  if (own_local_memory_ > max_local_memory_) {
    check_local_memory(arguments);
  }
  for (cl_uint i = 0; i < count; ++i) {
    const Argument& argument = arguments[i];
    if (argument.key != 0 && argument.key == keys_[i]) {
      continue;
    }
    keys_[i] = 0;
    if (argument.kind == Kind::local) {
      check_local_memory(arguments);
    }
    try {
      const bool is_plain = (argument.kind == Kind::bytes || argument.kind == Kind::held) &&
                            (argument.context == nullptr || argument.context == context);
      check(is_plain ? set_bytes_(native_, i, argument.size, argument.bytes())
                     : set_checked(i, argument, context),
            "set it");
    } catch (const Error& error) {
      throw Error{"argument '" + kernel_.parameter_names[i] + "': " + error.what(), error.status()};
    }
    keys_[i] = argument.key;
  }
}

/// Many kernels leave `const` off a pointer that they only read.
std::optional<Access> KernelArguments::needed_access(cl_uint index, Access declared) const {
  const auto& unwritten = kernel_.unwritten_parameters;
  const bool is_written = is_as_described_ && std::count(unwritten.begin(), unwritten.end(),
                                                         kernel_.parameter_names[index]) == 0;
  return declared == Access::read_only || is_written ? std::optional{declared} : std::nullopt;
}

cl_int KernelArguments::set_checked(cl_uint index, const Argument& argument, cl_context context) {
  const auto memory = static_cast<cl_mem>(const_cast<void*>(argument.value));
  switch (argument.kind) {
    case Kind::local:
      // Drivers refuse a size of zero, which is what a size computed from an empty input gives.
      return set_bytes_(native_, index, std::max<std::size_t>(argument.size, 1), nullptr);
    case Kind::svm:
      if (!has_svm_) {
        throw Error{"the device has no shared virtual memory", CL_INVALID_OPERATION};
      }
      has_seen_svm_ = true;
      return api().clSetKernelArgSVMPointer(native_, index, argument.value);
    case Kind::sampler:
      has_seen_sampler_ = true;
      return set_bytes_(native_, index, sizeof(cl_sampler),
                        static_cast<const void*>(&argument.value));
    case Kind::too_small:
    case Kind::too_large:
      throw Error{(argument.kind == Kind::too_small ? "-" : "") +
                      std::to_string(*static_cast<const std::uint64_t*>(argument.value)) +
                      " does not fit its " + std::to_string(argument.size * 8) + "-bit type",
                  CL_INVALID_ARG_VALUE};
    case Kind::foreign_buffer:
      check_buffer(memory, needed_access(index, argument.access));
      break;
    case Kind::foreign_image:
      check_image(memory, argument.shape, argument.access);
      break;
    case Kind::foreign_pipe:
      check_pipe(memory, argument.size);
      break;
    default:
      break;
  }
  check_context(memory, context);
  return set_bytes_(native_, index, sizeof(cl_mem), static_cast<const void*>(&memory));
}

}  // namespace clpc::detail
