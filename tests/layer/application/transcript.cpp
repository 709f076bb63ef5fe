#include "transcript.hpp"

#include <iostream>
#include <regex>
#include <string>

namespace {

/// Also what it says of too little room.
template <class Getter, class... Keys>
std::string answer(Getter getter, Keys... keys) {
  std::size_t size = 0;
  if (const cl_int status = getter(keys..., 0, nullptr, &size); status != CL_SUCCESS) {
    return "status " + std::to_string(status);
  }
  std::string bytes(size, '\0');
  const cl_int cramped = size > 1 ? getter(keys..., size - 1, bytes.data(), nullptr) : 0;
  getter(keys..., size, bytes.data(), nullptr);
  std::string text;
  for (const unsigned char letter : bytes) {
    text += letter < ' ' || letter > '~' ? "<" + std::to_string(letter) + ">"
                                         : std::string(1, static_cast<char>(letter));
  }
  return text + (cramped != CL_SUCCESS ? "" : " (any room)");
}

}  // namespace

#define SHOW(property, getter, ...) \
  std::cout << #property << ": " << answer(getter, __VA_ARGS__, property) << '\n'

void print_program(cl_program program, const std::vector<cl_device_id>& devices, bool with_log) {
  SHOW(CL_PROGRAM_REFERENCE_COUNT, clGetProgramInfo, program);
  SHOW(CL_PROGRAM_NUM_DEVICES, clGetProgramInfo, program);
  SHOW(CL_PROGRAM_SOURCE, clGetProgramInfo, program);
  SHOW(CL_PROGRAM_NUM_KERNELS, clGetProgramInfo, program);
  SHOW(CL_PROGRAM_KERNEL_NAMES, clGetProgramInfo, program);
  for (cl_device_id device : devices) {
    SHOW(CL_PROGRAM_BUILD_STATUS, clGetProgramBuildInfo, program, device);
    SHOW(CL_PROGRAM_BUILD_OPTIONS, clGetProgramBuildInfo, program, device);
    SHOW(CL_PROGRAM_BINARY_TYPE, clGetProgramBuildInfo, program, device);
    if (!with_log) {
      continue;
    }
    // Drivers give the source a new name in each run.
    std::string log(10000, '\0');
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr);
    log.resize(log.find('\0'));
    std::cout << "log: "
              << std::regex_replace(log, std::regex{"[^ \n]*tempfile[^ :]*|\n[0-9]+:"}, "") << '\n';
  }
}

void print_kernel(cl_kernel kernel, cl_program program, cl_device_id device) {
  cl_program owner = nullptr;
  cl_uint count = 0;
  clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), static_cast<void*>(&owner),
                  nullptr);
  clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr);
  std::cout << (owner == program ? "of this program\n" : "of another program\n");
  SHOW(CL_KERNEL_FUNCTION_NAME, clGetKernelInfo, kernel);
  SHOW(CL_KERNEL_REFERENCE_COUNT, clGetKernelInfo, kernel);
  // Oclgrind answers with memory that it has freed.
  if (answer(clGetDeviceInfo, device, CL_DEVICE_NAME).find("Oclgrind") == std::string::npos) {
    SHOW(CL_KERNEL_ATTRIBUTES, clGetKernelInfo, kernel);
  }
  SHOW(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, clGetKernelWorkGroupInfo, kernel, device);
  SHOW(CL_KERNEL_LOCAL_MEM_SIZE, clGetKernelWorkGroupInfo, kernel, device);
  for (cl_uint i = 0; i < count; ++i) {
    SHOW(CL_KERNEL_ARG_NAME, clGetKernelArgInfo, kernel, i);
    SHOW(CL_KERNEL_ARG_TYPE_NAME, clGetKernelArgInfo, kernel, i);
    SHOW(CL_KERNEL_ARG_ADDRESS_QUALIFIER, clGetKernelArgInfo, kernel, i);
    SHOW(CL_KERNEL_ARG_ACCESS_QUALIFIER, clGetKernelArgInfo, kernel, i);
    SHOW(CL_KERNEL_ARG_TYPE_QUALIFIER, clGetKernelArgInfo, kernel, i);
  }
}
