// A function that an application asks a driver for by name would go round the layer.
#include <cstring>

#include "base/text.hpp"
#include "layer/hooks/creation.hpp"
#include "layer/hooks/handing_back.hpp"
#include "layer/hooks/harmless_functions.hpp"
#include "layer/hooks/hooks.hpp"
#include "layer/hooks/launches.hpp"
#include "layer/hooks/serving.hpp"

namespace clpc::layer {
namespace {

const cl_icd_dispatch* own_table = nullptr;

/// Null if the objects' driver lacks it, or if they are not valid.
template <class Function>
Function* drivers_function(const DeviceList& devices, const char* name) {
  return devices.empty()
             ? nullptr
             : reinterpret_cast<Function*>(next.clGetExtensionFunctionAddressForPlatform(
                   detail::LiveDevice::of(devices[0]).platform(), name));
}

/// Calls the driver's function with the program that has the code.
template <const char* name, class First, class... Rest>
cl_int with_built_program(First first, cl_program program, Rest... rest) {
  auto* function = drivers_function<cl_int(First, cl_program, Rest...)>(devices_of(program), name);
  const KnownProgram known = look_up(program).value_or(KnownProgram{});
  cl_program built =
      known.is(Served::Kind::executable) ? known.served->binary_program.get() : program;
  return function != nullptr ? function(first, built, rest...) : CL_INVALID_PROGRAM;
}

constexpr char create_with_il_name[] = "clCreateProgramWithILKHR";
constexpr char add_launch_name[] = "clCommandNDRangeKernelKHR";
constexpr char variable_name[] = "clGetDeviceGlobalVariablePointerINTEL";
constexpr char function_name[] = "clGetDeviceFunctionPointerINTEL";
constexpr char read_variable_name[] = "clEnqueueReadGlobalVariableINTEL";
constexpr char write_variable_name[] = "clEnqueueWriteGlobalVariableINTEL";
constexpr char read_pipe_name[] = "clEnqueueReadHostPipeINTEL";
constexpr char write_pipe_name[] = "clEnqueueWriteHostPipeINTEL";

cl_program create_with_il_extension(cl_context context, const void* il, size_t size,
                                    cl_int* status) {
  auto* create = drivers_function<decltype(create_with_il_extension)>(devices_of(context),
                                                                      create_with_il_name);
  return create != nullptr ? known_as_spirv(create(context, il, size, status), il, size)
                           : failed<cl_program>(CL_INVALID_CONTEXT, status);
}

/// The types that are not in OpenCL itself have changed from one draft to the next.
cl_int add_launch(void* buffer, cl_command_queue queue, const void* properties, cl_kernel kernel,
                  cl_uint dimensions, const size_t* offset, const size_t* global,
                  const size_t* local, cl_uint count, const void* after, void* point,
                  void* handle) {
  cl_context context = nullptr;
  next.clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof(cl_context), static_cast<void*>(&context),
                       nullptr);
  auto* add = drivers_function<decltype(add_launch)>(devices_of(context), add_launch_name);
  const cl_int status = add != nullptr ? add(buffer, queue, properties, kernel, dimensions, offset,
                                             global, local, count, after, point, handle)
                                       : CL_INVALID_KERNEL;
  if (status == CL_SUCCESS) {
    note_launch(queue, kernel, dimensions, offset, global, local);
  }
  return status;
}

template <const char* name, class First, class... Rest>
std::pair<std::string, void*> for_built_program() {
  return {name, reinterpret_cast<void*>(with_built_program<name, First, Rest...>)};
}

template <const char* name>
std::pair<std::string, void*> for_variable() {
  return for_built_program<name, cl_command_queue, const char*, cl_bool, size_t, size_t, void*,
                           cl_uint, const cl_event*, cl_event*>();
}

template <const char* name>
std::pair<std::string, void*> for_pipe() {
  return for_built_program<name, cl_command_queue, const char*, cl_bool, void*, size_t, cl_uint,
                           const cl_event*, cl_event*>();
}

/// Null for a function of OpenCL itself that the layer leaves alone.
std::map<std::string, void*> own_functions() {
  std::map<std::string, void*> functions{
      {create_with_il_name, reinterpret_cast<void*>(create_with_il_extension)},
      {add_launch_name, reinterpret_cast<void*>(add_launch)},
      for_built_program<variable_name, cl_device_id, const char*, size_t*, void**>(),
      for_built_program<function_name, cl_device_id, const char*, cl_ulong*>(),
      for_variable<read_variable_name>(),
      for_variable<write_variable_name>(),
      for_pipe<read_pipe_name>(),
      for_pipe<write_pipe_name>()};
#define CLPC_ENTRY(name, count, version) \
  functions[#name] =                     \
      own_table->name != next.name ? reinterpret_cast<void*>(own_table->name) : nullptr;
#include "layer/hooks/entry_points.inc"
#undef CLPC_ENTRY
  return functions;
}

void* in_place_of(void* function, const char* name) {
  if (function == nullptr || name == nullptr) {
    return function;
  }
  static const auto& own = *new std::map{own_functions()};
  if (const auto found = own.find(name); found != own.end()) {
    return found->second != nullptr ? found->second : function;
  }
  // It might take a program, and change what a build gives or need one to have been done.
  if (!base::starts_with(name, "cl") || !base::has_word(harmless_functions, name + 2)) {
    stop_serving(std::string{"the application has asked for the function "} + name +
                 ", which clpc does not know");
    for (const Handle<cl_program>& program : served_programs()) {
      hand_back(program.get());
    }
  }
  return function;
}

}  // namespace

void hook_extensions(cl_icd_dispatch& table) {
  own_table = &table;
  table.clGetExtensionFunctionAddress = [](const char* name) {
    return in_place_of(next.clGetExtensionFunctionAddress(name), name);
  };
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* name) {
    return in_place_of(next.clGetExtensionFunctionAddressForPlatform(platform, name), name);
  };
}

}  // namespace clpc::layer
