#include "layer/sanitizing/kernels.hpp"

#include <algorithm>
#include <cstring>

#include "layer/hooks/new_kernels.hpp"
#include "layer/hooks/steps.hpp"
#include "layer/sanitizing/registry.hpp"
#include "layer/sanitizing/reports.hpp"

namespace clpc::layer::sanitizing {
namespace {

using sanitizer::Passing;

Registry<cl_kernel, Kernel>& kernels() {
  static auto& all = *new Registry<cl_kernel, Kernel>;
  return all;
}

cl_kernel add_kernel(cl_kernel handle, cl_program program) {
  if (handle == nullptr) {
    return nullptr;
  }
  const std::string name =
      detail::query_text(next.clGetKernelInfo, handle, cl_kernel_info{CL_KERNEL_FUNCTION_NAME});
  const DeviceList devices = devices_of(program);
  const auto built = std::find_if(devices.begin(), devices.end(), [&](cl_device_id device) {
    cl_build_status status = CL_BUILD_NONE;
    next.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status,
                               nullptr);
    return status == CL_BUILD_SUCCESS;
  });
  return kernels().add(
      handle, std::make_shared<Kernel>(Kernel{name, executable_of(program),
                                              built != devices.end() ? *built : devices.at(0)}));
}

cl_int create_kernels(cl_program program, cl_uint room, cl_kernel* handles, cl_uint* count) {
  return create_noted_kernels(next, program, room, handles, count,
                              [&](cl_kernel handle) { add_kernel(handle, program); });
}

cl_kernel clone_kernel(cl_kernel handle, cl_int* status) {
  const std::shared_ptr<Kernel> original = kernels().find(handle);
  return kernels().add(next.clCloneKernel(handle, status),
                       original ? std::make_shared<Kernel>(*original) : nullptr);
}

std::string bytes_text(std::uint64_t count) {
  return std::to_string(count) + (count == 1 ? " byte" : " bytes");
}

struct Mismatch {
  /// What the parameter is given. Empty if that fits.
  std::string given;
  /// If this is no success, the driver must not see it, since it might follow it as a pointer.
  cl_int status = CL_SUCCESS;
};

Mismatch compare_memory(Passing passing, const Argument& argument) {
  if (argument.size != sizeof(cl_mem)) {
    return {argument.bytes ? "a value of " + bytes_text(argument.size) : "a size of local memory",
            CL_INVALID_ARG_SIZE};
  }
  if (argument.memory) {
    const bool is_buffer = argument.memory->type == CL_MEM_OBJECT_BUFFER;
    return is_buffer == (passing == Passing::buffer)
               ? Mismatch{}
               : Mismatch{is_buffer ? "a buffer" : "an image", CL_INVALID_MEM_OBJECT};
  }
  const bool is_null =
      !argument.bytes || argument.bytes->find_first_not_of('\0') == std::string::npos;
  return (is_null ? passing == Passing::buffer : may_have_unknown_memories())
             ? Mismatch{}
             : Mismatch{is_null ? "a null pointer" : "a value that is no buffer and no image",
                        CL_INVALID_MEM_OBJECT};
}

Mismatch compare(const sanitizer::Parameter& parameter, const Argument& argument) {
  switch (parameter.passing) {
    case Passing::buffer:
    case Passing::image:
      return compare_memory(parameter.passing, argument);
    case Passing::local:
      return !argument.bytes ? Mismatch{}
                             : Mismatch{argument.memory ? "a buffer, and not a size"
                                                        : "a value, and not only a size",
                                        CL_INVALID_ARG_VALUE};
    case Passing::value:
      return !argument.bytes ? Mismatch{"a size of local memory", CL_INVALID_ARG_VALUE}
             : argument.memory && !argument.memory->is_released ? Mismatch{"a buffer"}
             : argument.size != parameter.size
                 ? Mismatch{bytes_text(argument.size) + ", and takes " +
                            std::to_string(parameter.size)}
                 : Mismatch{};
    default:
      return {};
  }
}

Argument argument_of(size_t size, const void* value) {
  Argument argument{size};
  if (value != nullptr) {
    argument.bytes.emplace(static_cast<const char*>(value), size);
  }
  if (value != nullptr && size == sizeof(cl_mem)) {
    cl_mem handle = nullptr;
    std::memcpy(static_cast<void*>(&handle), value, sizeof(cl_mem));
    argument.memory = find_memory(handle);
  }
  return argument;
}

cl_int set_argument(cl_kernel handle, cl_uint index, size_t size, const void* value) {
  const std::shared_ptr<Kernel> kernel = kernels().find(handle);
  if (!kernel) {
    return next.clSetKernelArg(handle, index, size, value);
  }
  const sanitizer::Reply& known = kernel->executable->signature(kernel->name, kernel->device);
  const sanitizer::Plan& plan = known.plan;
  Argument argument = argument_of(size, value);
  Mismatch mismatch;
  if (index < plan.parameters.size()) {
    const sanitizer::Parameter& parameter = plan.parameters[index];
    mismatch = compare(parameter, argument);
    if (!mismatch.given.empty()) {
      report_argument(Fault::wrong_argument, *kernel, plan, index,
                      "'" + parameter.declaration + "' is given " + mismatch.given);
    }
    if (parameter.passing == Passing::value) {
      argument.memory = nullptr;
    }
  } else if (known.obstacle.empty()) {
    report_argument(Fault::wrong_argument, *kernel, plan, index,
                    "argument " + std::to_string(index) + " is set, and the kernel has " +
                        std::to_string(plan.parameters.size()) + ", from 0");
    return CL_INVALID_ARG_INDEX;
  }
  // The launch reports one that was released.
  const bool is_released = argument.memory && argument.memory->is_released;
  const cl_int status = mismatch.status != CL_SUCCESS || is_released
                            ? mismatch.status
                            : next.clSetKernelArg(handle, index, size, value);
  if (status == CL_SUCCESS) {
    kernel->arguments[index] = std::move(argument);
  } else if (!mismatch.given.empty() && kernel->arguments.count(index) == 0) {
    kernel->arguments[index].is_refused = true;
  }
  return status;
}

void note_shared_memory(cl_kernel handle) {
  if (const std::shared_ptr<Kernel> kernel = kernels().find(handle)) {
    kernel->takes_shared_memory = true;
  }
}

}  // namespace

std::shared_ptr<Kernel> find_kernel(cl_kernel handle) {
  return kernels().find(handle);
}

std::string parameter_text(const sanitizer::Plan& plan, cl_uint index) {
  return index < plan.parameters.size() ? "'" + plan.parameters[index].name + "'"
                                        : "argument " + std::to_string(index);
}

void report_argument(Fault fault, const Kernel& kernel, const sanitizer::Plan& plan, cl_uint index,
                     const std::string& message) {
  report_fault(
      {fault, plan.place, kernel.name, message,
       index < plan.parameters.size() ? plan.parameters[index].name : std::to_string(index)});
}

void hook_kernels(cl_icd_dispatch& table) {
  table.clCreateKernel = [](cl_program program, const char* name, cl_int* status) {
    return add_kernel(next.clCreateKernel(program, name, status), program);
  };
  table.clCreateKernelsInProgram = create_kernels;
  table.clCloneKernel = clone_kernel;
  table.clRetainKernel = [](cl_kernel kernel) {
    kernels().retain(kernel);
    return next.clRetainKernel(kernel);
  };
  table.clReleaseKernel = [](cl_kernel kernel) {
    kernels().release(kernel);
    return next.clReleaseKernel(kernel);
  };
  table.clSetKernelArg = set_argument;
  table.clSetKernelArgSVMPointer = [](cl_kernel handle, cl_uint index, const void* pointer) {
    note_shared_memory(handle);
    if (const std::shared_ptr<Kernel> kernel = kernels().find(handle)) {
      kernel->arguments[index] = {};
    }
    return next.clSetKernelArgSVMPointer(handle, index, pointer);
  };
  table.clSetKernelExecInfo = [](cl_kernel handle, auto... rest) {
    note_shared_memory(handle);
    return next.clSetKernelExecInfo(handle, rest...);
  };
}

}  // namespace clpc::layer::sanitizing
