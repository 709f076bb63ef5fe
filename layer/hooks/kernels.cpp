// A served program's kernels come from its machine code, and answer as if they were its own.
#include "layer/hooks/handing_back.hpp"
#include "layer/hooks/hooks.hpp"
#include "layer/hooks/new_kernels.hpp"
#include "layer/hooks/outcomes.hpp"
#include "layer/hooks/reply.hpp"
#include "layer/hooks/steps.hpp"

namespace clpc::layer {
namespace {

/// Null if the driver is to answer.
const recording::KernelAnswers* answers_for(const std::optional<KnownKernel>& known) {
  for (std::size_t i = 0; known && known->served && i < known->served->parts.size(); ++i) {
    const recording::Answers& all = known->served->parts[i].code.about.answers;
    if (const recording::KernelAnswers* answers = all.find(known->name)) {
      return all.has_only_names ? nullptr : answers;
    }
  }
  return nullptr;
}

/// Drivers differ in what they make of a program that is only compiled.
std::optional<KnownProgram> look_up_for_kernels(cl_program program) {
  if (look_up(program).value_or(KnownProgram{}).is(Served::Kind::object)) {
    hand_back(program);
  }
  return look_up(program);
}

cl_kernel create_kernel(cl_program program, const char* name, cl_int* status) {
  const std::optional<KnownProgram> known = look_up_for_kernels(program);
  if (!known) {
    return next.clCreateKernel(program, name, status);
  }
  if (known->served && !known->is(Served::Kind::executable)) {
    return failed<cl_kernel>(CL_INVALID_PROGRAM_EXECUTABLE, status);
  }
  take_outcomes(program);
  cl_kernel kernel = next.clCreateKernel(
      known->served ? known->served->binary_program.get() : program, name, status);
  add_kernel(kernel, {program, kernel != nullptr ? name : "", known->served});
  return kernel;
}

/// In the order of the source's kernels, which machine code need not keep.
cl_int create_served_kernels(cl_program program, const Served& served, cl_uint room,
                             cl_kernel* kernels, cl_uint* count) {
  const std::vector<std::string> names = served.parts[0].code.about.answers.kernel_names();
  if (kernels != nullptr && room < names.size()) {
    return CL_INVALID_VALUE;
  }
  cl_int status = CL_SUCCESS;
  for (std::size_t i = 0; kernels != nullptr && i < names.size() && status == CL_SUCCESS; ++i) {
    kernels[i] = create_kernel(program, names[i].c_str(), &status);
  }
  if (count != nullptr) {
    *count = static_cast<cl_uint>(names.size());
  }
  return status;
}

cl_int create_kernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count) {
  const std::optional<KnownProgram> known = look_up_for_kernels(program);
  if (known && known->served) {
    return known->is(Served::Kind::executable)
               ? create_served_kernels(program, *known->served, room, kernels, count)
               : CL_INVALID_PROGRAM_EXECUTABLE;
  }
  take_outcomes(program);
  return create_noted_kernels(next, program, room, kernels, count, [&](cl_kernel kernel) {
    if (known) {
      const cl_kernel_info name = CL_KERNEL_FUNCTION_NAME;
      add_kernel(kernel,
                 {program, detail::query_text(next.clGetKernelInfo, kernel, name), nullptr});
    }
  });
}

cl_kernel clone_kernel(cl_kernel kernel, cl_int* status) {
  cl_kernel clone = next.clCloneKernel(kernel, status);
  if (const std::optional<KnownKernel> known = look_up(kernel)) {
    add_kernel(clone, {known->program, known->name, known->served});
  }
  return clone;
}

cl_int get_kernel_info(cl_kernel kernel, cl_kernel_info property, size_t room, void* value,
                       size_t* size) {
  const std::optional<KnownKernel> known = look_up(kernel);
  if (known && known->served && property == CL_KERNEL_PROGRAM) {
    return Reply{room, value, size}.with(known->program);
  }
  if (const recording::KernelAnswers* answers = answers_for(known);
      answers != nullptr && property == CL_KERNEL_ATTRIBUTES) {
    return Reply{room, value, size}.text(answers->attributes);
  }
  return next.clGetKernelInfo(kernel, property, room, value, size);
}

cl_int get_argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info property, size_t room,
                         void* value, size_t* size) {
  const std::optional<KnownKernel> known = look_up(kernel);
  const recording::KernelAnswers* answers = answers_for(known);
  if (answers == nullptr) {
    return next.clGetKernelArgInfo(kernel, index, property, room, value, size);
  }
  if (index >= answers->arguments.size()) {
    cl_uint count = 0;
    next.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr);
    return index < count ? CL_KERNEL_ARG_INFO_NOT_AVAILABLE : CL_INVALID_ARG_INDEX;
  }
  const Reply reply{room, value, size};
  const recording::ArgumentAnswers& argument = answers->arguments[index];
  switch (property) {
    case CL_KERNEL_ARG_NAME:
      return reply.text(argument.name);
    case CL_KERNEL_ARG_TYPE_NAME:
      return reply.text(argument.type);
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
      return reply.with(static_cast<cl_kernel_arg_address_qualifier>(argument.address_qualifier));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
      return reply.with(static_cast<cl_kernel_arg_access_qualifier>(argument.access_qualifier));
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
      return reply.with<cl_kernel_arg_type_qualifier>(argument.type_qualifier);
    default:
      return CL_INVALID_VALUE;
  }
}

}  // namespace

void hook_kernels(cl_icd_dispatch& table) {
  table.clCreateKernel = create_kernel;
  table.clCreateKernelsInProgram = create_kernels;
  table.clCloneKernel = clone_kernel;
  table.clGetKernelInfo = get_kernel_info;
  table.clGetKernelArgInfo = get_argument_info;
}

}  // namespace clpc::layer
