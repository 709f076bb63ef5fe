// Keeps what each program was made from.

#include "layer/hooks/creation.hpp"
#include "layer/hooks/binaries.hpp"
#include "layer/hooks/hooks.hpp"
#include "layer/hooks/steps.hpp"

namespace clpc::layer {
namespace {

cl_program known_as(cl_program program, bool is_spirv, std::string text) {
  add_program(program, {std::make_shared<Unit>(Unit{is_spirv, std::move(text), ""})});
  return program;
}

cl_program create_with_source(cl_context context, cl_uint count, const char** texts,
                              const size_t* sizes, cl_int* status) {
  cl_program program = next.clCreateProgramWithSource(context, count, texts, sizes, status);
  std::string source = program != nullptr ? joined_source(count, texts, sizes) : "";
  return known_as(program, false, std::move(source));
}

cl_program create_with_il(cl_context context, const void* il, size_t size, cl_int* status) {
  return known_as_spirv(next.clCreateProgramWithIL(context, il, size, status), il, size);
}

cl_int set_constant(cl_program program, cl_uint id, size_t size, const void* value) {
  const cl_int status = next.clSetProgramSpecializationConstant(program, id, size, value);
  update(program, [&](KnownProgram& known) {
    if (status == CL_SUCCESS && known.origin) {
      auto changed = std::make_shared<Unit>(*known.origin);
      changed->constants[id].assign(static_cast<const char*>(value), size);
      known.origin = std::move(changed);
    }
  });
  return status;
}

/// One that is not of this run is most likely from the application's own cache, which hides a
/// program from the recording.
cl_program create_with_binary(cl_context context, cl_uint count, const cl_device_id* devices,
                              const size_t* sizes, const unsigned char** binaries, cl_int* statuses,
                              cl_int* status) {
  cl_program program =
      next.clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, status);
  KnownProgram known;
  for (cl_uint i = 0; program != nullptr && i < count; ++i) {
    const std::string key = key_of_binary({reinterpret_cast<const char*>(binaries[i]), sizes[i]});
    known.builds.push_back({devices[i], key});
    known.builds.back().is_recorded = !key.empty();
  }
  if (!known.builds.empty() && !known.builds[0].is_recorded) {
    report({EventKind::from_binary});
  }
  add_program(program, known);
  return program;
}

}  // namespace

cl_program known_as_spirv(cl_program program, const void* il, size_t size) {
  return program != nullptr ? known_as(program, true, {static_cast<const char*>(il), size})
                            : nullptr;
}

void hook_creation(cl_icd_dispatch& table) {
  table.clCreateProgramWithSource = create_with_source;
  table.clCreateProgramWithIL = create_with_il;
  table.clCreateProgramWithBinary = create_with_binary;
  table.clSetProgramSpecializationConstant = set_constant;
}

}  // namespace clpc::layer
