// Devices, loading and programs.
#include "runtime/c/shared.hpp"

#include "runtime/opencl/chosen_library.hpp"

using clpc::c::guarded;
using clpc::c::require;

namespace {

clpc::Options parse(const char* options) {
  return clpc::Options{}.build_options(options != nullptr ? options : "");
}

}  // namespace

cl_program clpc_load(const void* bundle, size_t size, cl_context context, cl_device_id device,
                     const char* options, cl_int* status) {
  return guarded(status,
                 [&] { return clpc::load({bundle, size}, context, device, parse(options)); });
}

cl_program clpc_build(const char* folder, cl_context context, cl_device_id device,
                      const char* source, const char* options, cl_int* status) {
  return guarded(status, [&] {
    if (folder == nullptr || source == nullptr) {
      throw clpc::Error{"the folder or the source is null"};
    }
    return clpc::Recording{folder}.build(context, device, source,
                                         options != nullptr ? options : "");
  });
}

const char* clpc_last_error() {
  return clpc::c::last_error.c_str();
}

cl_device_id clpc_select_device(const char* selector, cl_int* status) {
  return guarded(
      status, [&] { return clpc::Device::select(selector != nullptr ? selector : "").native(); });
}

cl_command_queue clpc_create_queue(const char* selector, cl_int* status) {
  return guarded(status, [&] {
    const clpc::Queue queue{clpc::Device::select(selector != nullptr ? selector : "")};
    return clpc::detail::Handle<cl_command_queue>::share(queue.native()).release();
  });
}

void clpc_use_opencl_library(const char* path) {
  guarded(nullptr, [&] {
    clpc::detail::chosen_library = path != nullptr ? path : "";
    return true;
  });
}

void* clpc_opencl_function(const char* name) {
  return guarded(nullptr, [&]() -> void* {
    const std::string wanted = name != nullptr ? name : "";
#define CLPC_OFFER(function)                                      \
  if (wanted == #function) {                                      \
    return reinterpret_cast<void*>(clpc::detail::api().function); \
  }
    CLPC_OPENCL_1_2(CLPC_OFFER)
#undef CLPC_OFFER
    throw clpc::Error{"the runtime does not use '" + wanted + "'"};
  });
}

clpc_program* clpc_program_create(const void* bundle, size_t size, const char* interface_digest,
                                  cl_context context, cl_device_id device, const char* options,
                                  cl_int* status) {
  return guarded(status, [&] {
    return new clpc_program{{bundle, size}, interface_digest, context, device, parse(options)};
  });
}

clpc_program* clpc_program_create_in_background(const void* bundle, size_t size,
                                                const char* interface_digest, cl_context context,
                                                cl_device_id device, const char* options,
                                                cl_int* status) {
  return guarded(status, [&] {
    return new clpc_program{
        {bundle, size}, interface_digest, context, device, parse(options).in_background()};
  });
}

int clpc_program_is_ready(clpc_program* program) {
  return program == nullptr || program->is_ready() ? 1 : 0;
}

cl_int clpc_program_wait(clpc_program* program) {
  cl_int status = CL_SUCCESS;
  guarded(&status, [&] {
    require(program).wait();
    return true;
  });
  return status;
}

void clpc_program_release(clpc_program* program) {
  delete program;
}

cl_program clpc_program_native(clpc_program* program) {
  return guarded(nullptr, [&] { return require(program).native(); });
}

const char* clpc_program_image(clpc_program* program) {
  return guarded(nullptr, [&] { return require(program).image().c_str(); });
}

cl_kernel clpc_program_kernel(clpc_program* program, const char* name, cl_int* status) {
  return guarded(status, [&] { return require(program).kernel(name != nullptr ? name : ""); });
}

size_t clpc_program_variant(clpc_program* program) {
  return guarded(nullptr, [&] { return require(program).state().variant_index(); });
}

int clpc_program_has_kernel(clpc_program* program, const char* name) {
  return guarded(nullptr,
                 [&] { return require(program).has_kernel(name != nullptr ? name : "") ? 1 : 0; });
}
