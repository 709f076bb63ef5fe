// A served program answers as if the driver had built it.
#include "base/text.hpp"
#include "clpc/error.hpp"
#include "layer/hooks/binaries.hpp"
#include "layer/hooks/handing_back.hpp"
#include "layer/hooks/hooks.hpp"
#include "layer/hooks/outcomes.hpp"
#include "layer/hooks/reply.hpp"
#include "layer/hooks/steps.hpp"

namespace clpc::layer {
namespace {

/// Any property that OpenCL gains later is taken to be of this kind.
bool needs_build(cl_program_info property) {
  return property != CL_PROGRAM_REFERENCE_COUNT && property != CL_PROGRAM_CONTEXT &&
         property != CL_PROGRAM_NUM_DEVICES && property != CL_PROGRAM_DEVICES &&
         property != CL_PROGRAM_SOURCE && property != CL_PROGRAM_IL;
}

cl_uint references_to(cl_program program) {
  cl_uint count = 0;
  next.clGetProgramInfo(program, CL_PROGRAM_REFERENCE_COUNT, sizeof count, &count, nullptr);
  return count;
}

/// Drivers differ in whether kernels count. The binary program shows what this one does.
cl_uint reference_count(cl_program program, const KnownProgram& known) {
  cl_program binary = known.served->binary_program.get();
  return references_to(program) - static_cast<cl_uint>(known.kernels) +
         (binary != program ? references_to(binary) : 0) - 1;
}

/// The stored bytes, since asking a driver for them can make it compile.
cl_int give_binaries(cl_program program, const Served& served, cl_program_info property,
                     const Reply& reply) {
  std::vector<std::string_view> binaries;
  std::vector<std::size_t> sizes;
  for (cl_device_id device : devices_of(program)) {
    const Served::Part* part = served.part_for(device);
    sizes.push_back(
        binaries.emplace_back(part != nullptr ? std::string_view{part->code.bytes} : "").size());
  }
  if (property == CL_PROGRAM_BINARY_SIZES) {
    return reply.bytes(sizes.data(), sizes.size() * sizeof(std::size_t));
  }
  const std::size_t size = binaries.size() * sizeof(char*);
  if (reply.value != nullptr && reply.room < size) {
    return CL_INVALID_VALUE;
  }
  for (std::size_t i = 0; reply.value != nullptr && i < binaries.size(); ++i) {
    if (char* place = static_cast<char**>(reply.value)[i]) {
      binaries[i].copy(place, sizes[i]);
    }
  }
  return Reply{0, nullptr, reply.size}.bytes(nullptr, size);
}

cl_int answer_for_executable(cl_program program, const KnownProgram& known,
                             cl_program_info property, const Reply& reply) {
  const recording::Answers& answers = known.served->parts[0].code.about.answers;
  switch (property) {
    case CL_PROGRAM_REFERENCE_COUNT:
      return reply.with(reference_count(program, known));
    case CL_PROGRAM_NUM_KERNELS:
      return reply.with(answers.kernels.size());
    case CL_PROGRAM_KERNEL_NAMES:
      return reply.text(base::join(answers.kernel_names(), ";"));
    case CL_PROGRAM_BINARY_SIZES:
    case CL_PROGRAM_BINARIES:
      return give_binaries(program, *known.served, property, reply);
    default:
      return next.clGetProgramInfo(
          needs_build(property) ? known.served->binary_program.get() : program, property,
          reply.room, reply.value, reply.size);
  }
}

cl_int get_program_info(cl_program program, cl_program_info property, size_t room, void* value,
                        size_t* size) try {
  const KnownProgram known = look_up(program).value_or(KnownProgram{});
  if (known.is(Served::Kind::executable)) {
    return answer_for_executable(program, known, property, {room, value, size});
  }
  const Handle<cl_program> stand_in = known.is(Served::Kind::object) && needs_build(property)
                                          ? hand_back(program)
                                          : Handle<cl_program>{};
  const cl_int status = next.clGetProgramInfo(stand_in.get() != nullptr ? stand_in.get() : program,
                                              property, room, value, size);
  if (status == CL_SUCCESS && property == CL_PROGRAM_BINARIES && value != nullptr &&
      !known.builds.empty()) {
    note_binaries(program, known, static_cast<const char* const*>(value));
  }
  return status;
} catch (const Error& error) {
  return error.status();
}

cl_int get_build_info(cl_program program, cl_device_id device, cl_program_build_info property,
                      size_t room, void* value, size_t* size) {
  const KnownProgram known = look_up(program).value_or(KnownProgram{});
  const Served::Part* part = known.served ? known.served->part_for(as_listed(device)) : nullptr;
  if (part == nullptr) {
    take_outcomes(program);
    return next.clGetProgramBuildInfo(program, device, property, room, value, size);
  }
  const Reply reply{room, value, size};
  const recording::StepAnswers& answers = part->code.about.answers.step;
  const bool is_executable = known.is(Served::Kind::executable);
  const bool is_refused = known.is(Served::Kind::refused);
  switch (property) {
    case CL_PROGRAM_BUILD_STATUS:
      return reply.with<cl_build_status>(is_refused ? CL_BUILD_ERROR : CL_BUILD_SUCCESS);
    case CL_PROGRAM_BUILD_OPTIONS:
      return reply.text(answers.options.value_or(part->options));
    case CL_PROGRAM_BUILD_LOG:
      return reply.text(answers.log);
    case CL_PROGRAM_BINARY_TYPE:
      return reply.with<cl_program_binary_type>(is_executable ? CL_PROGRAM_BINARY_TYPE_EXECUTABLE
                                                : is_refused
                                                    ? CL_PROGRAM_BINARY_TYPE_NONE
                                                    : CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    default:
      return next.clGetProgramBuildInfo(
          is_executable ? known.served->binary_program.get() : program, device, property, room,
          value, size);
  }
}

}  // namespace

void hook_program_queries(cl_icd_dispatch& table) {
  table.clGetProgramInfo = get_program_info;
  table.clGetProgramBuildInfo = get_build_info;
}

}  // namespace clpc::layer
