#include "runtime/recording/building.hpp"

#include "base/text.hpp"
#include "clpc/error.hpp"
#include "runtime/loading/build.hpp"

namespace clpc::detail {
namespace {

Handle<cl_program> create_unit(const bundle::Unit& unit, cl_context context, cl_device_id device) {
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

std::vector<bundle::ArgumentAnswers> ask_about_arguments(cl_kernel kernel) {
  const auto ask = api().clGetKernelArgInfo;
  std::vector<bundle::ArgumentAnswers> arguments;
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

Handle<cl_program> compile_unit(const bundle::Unit& unit, cl_context context,
                                const DeviceList& devices) {
  Handle<cl_program> program = create_unit(unit, context, devices.at(0));
  check_step(
      api().clCompileProgram(program.get(), static_cast<cl_uint>(devices.size()), devices.data(),
                             unit.options.c_str(), 0, nullptr, nullptr, nullptr, nullptr),
      "compile", program.get(), devices[0]);
  return program;
}

Handle<cl_program> build_recipe(const bundle::Recipe& recipe, cl_context context,
                                cl_device_id device, std::vector<std::string>& unit_logs) {
  if (!recipe.link_options) {
    const bundle::Unit& unit = recipe.units.at(0);
    Handle<cl_program> program = create_unit(unit, context, device);
    check_step(
        api().clBuildProgram(program.get(), 1, &device, unit.options.c_str(), nullptr, nullptr),
        "build", program.get(), device);
    return program;
  }
  std::vector<Handle<cl_program>> objects;
  std::vector<cl_program> inputs;
  for (const bundle::Unit& unit : recipe.units) {
    inputs.push_back(objects.emplace_back(compile_unit(unit, context, {device})).get());
    unit_logs.push_back(exact_log(inputs.back(), device));
  }
  cl_int status = CL_SUCCESS;
  auto program = Handle<cl_program>::adopt(api().clLinkProgram(
      context, 1, &device, recipe.link_options->c_str(), static_cast<cl_uint>(inputs.size()),
      inputs.data(), nullptr, nullptr, &status));
  check_step(status, "link", program.get(), device);
  return program;
}

std::string exact_log(cl_program program, cl_device_id device) {
  return query_text(api().clGetProgramBuildInfo, program, device,
                    cl_program_build_info{CL_PROGRAM_BUILD_LOG});
}

std::vector<std::string> kernel_names(cl_program program) {
  return base::split(
      query_text(api().clGetProgramInfo, program, cl_program_info{CL_PROGRAM_KERNEL_NAMES}), ";");
}

bundle::Answers ask_about(cl_program program, cl_device_id device) {
  bundle::Answers answers{exact_log(program, device), {}, {}};
  answers.reported_options = query_text(api().clGetProgramBuildInfo, program, device,
                                        cl_program_build_info{CL_PROGRAM_BUILD_OPTIONS});
  answers.given_options = answers.reported_options;
  for (const std::string& name : kernel_names(program)) {
    const Handle<cl_kernel> kernel = create_kernel(program, name);
    answers.kernels.push_back(
        {name,
         query_text(api().clGetKernelInfo, kernel.get(), cl_kernel_info{CL_KERNEL_ATTRIBUTES}),
         ask_about_arguments(kernel.get())});
  }
  return answers;
}

}  // namespace clpc::detail
