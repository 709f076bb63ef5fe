#include "runtime/recording/building.hpp"

#include "base/text.hpp"
#include "clpc/error.hpp"

namespace clpc::detail {
namespace {

std::vector<recording::ArgumentAnswers> ask_about_arguments(cl_kernel kernel) {
  const auto ask = api().clGetKernelArgInfo;
  std::vector<recording::ArgumentAnswers> arguments;
  const auto count = query<cl_uint>(api().clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  for (cl_uint i = 0; i < count; ++i) {
    cl_kernel_arg_address_qualifier address = 0;
    cl_kernel_arg_access_qualifier access = 0;
    cl_kernel_arg_type_qualifier type = 0;
    if (ask(kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof address, &address, nullptr) !=
        CL_SUCCESS) {
      return {};
    }
    ask(kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, nullptr);
    ask(kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof type, &type, nullptr);
    arguments.push_back({query_text(ask, kernel, i, cl_kernel_arg_info{CL_KERNEL_ARG_NAME}),
                         query_text(ask, kernel, i, cl_kernel_arg_info{CL_KERNEL_ARG_TYPE_NAME}),
                         address, access, type});
  }
  return arguments;
}

}  // namespace

Handle<cl_program> create_unit(const recording::Unit& unit, cl_context context,
                               cl_device_id device) {
  const char* text = unit.text.c_str();
  const std::size_t size = unit.text.size();
  cl_int status = CL_SUCCESS;
  auto program = Handle<cl_program>::adopt(
      unit.is_spirv ? spirv_creator(LiveDevice::of(device))(context, text, size, &status)
                    : api().clCreateProgramWithSource(context, 1, &text, &size, &status));
  check(status, "create the program");
  for (const auto& [id, value] : unit.constants) {
    const auto set = api().clSetProgramSpecializationConstant;
    check(set != nullptr && LiveDevice::of(device).opencl_version >= 220
              ? set(program.get(), id, value.size(), value.data())
              : CL_INVALID_OPERATION,
          "set a specialisation constant");
  }
  return program;
}

void check_step(cl_int status, const char* step, cl_program program, cl_device_id device) {
  if (status != CL_SUCCESS) {
    const std::string log = program != nullptr ? build_log(program, device) : "";
    throw Error{std::string{"the driver could not "} + step + " it: " + status_text(status) +
                    (log.empty() ? "" : "\n") + log,
                status};
  }
}

cl_int compile_unit(cl_program program, const recording::Unit& unit, const std::string& options,
                    const DeviceList& devices) {
  const auto context = query<cl_context>(api().clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
  std::vector<Handle<cl_program>> owners;
  std::vector<cl_program> headers;
  std::vector<const char*> names;
  for (const recording::Header& header : unit.headers) {
    headers.push_back(
        owners.emplace_back(create_unit({false, header.text, ""}, context, devices.at(0))).get());
    names.push_back(header.name.c_str());
  }
  return api().clCompileProgram(program, static_cast<cl_uint>(devices.size()), devices.data(),
                                options.c_str(), static_cast<cl_uint>(headers.size()),
                                headers.empty() ? nullptr : headers.data(),
                                headers.empty() ? nullptr : names.data(), nullptr, nullptr);
}

Handle<cl_program> build_unit(const recording::Unit& unit, const std::string& options,
                              cl_context context, cl_device_id device) {
  Handle<cl_program> program = create_unit(unit, context, device);
  check_step(api().clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr),
             "build", program.get(), device);
  return program;
}

std::vector<std::string> kernel_names(cl_program program) {
  return base::split(
      query_text(api().clGetProgramInfo, program, cl_program_info{CL_PROGRAM_KERNEL_NAMES}), ";");
}

recording::StepAnswers ask_about_step(cl_program program, cl_device_id device,
                                      const std::string& options) {
  const auto ask = [&](cl_program_build_info property) {
    return query_text(api().clGetProgramBuildInfo, program, device, property);
  };
  const std::string reported = ask(CL_PROGRAM_BUILD_OPTIONS);
  return {ask(CL_PROGRAM_BUILD_LOG), reported == options ? std::nullopt : std::optional{reported}};
}

std::vector<recording::KernelAnswers> ask_about_kernels(cl_program program) {
  std::vector<recording::KernelAnswers> kernels;
  for (const std::string& name : kernel_names(program)) {
    const Handle<cl_kernel> kernel = create_kernel(program, name);
    kernels.push_back(
        {name,
         query_text(api().clGetKernelInfo, kernel.get(), cl_kernel_info{CL_KERNEL_ATTRIBUTES}),
         ask_about_arguments(kernel.get())});
  }
  return kernels;
}

}  // namespace clpc::detail
