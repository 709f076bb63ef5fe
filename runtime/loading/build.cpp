#include "runtime/loading/build.hpp"

#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "bundle/record.hpp"
#include "clpc/error.hpp"
#include "devices/drivers.hpp"
#include "runtime/loading/contractions.hpp"
#include "runtime/loading/driver_options.hpp"
#include "runtime/loading/source_lines.hpp"
#include "source/image_text.hpp"

namespace clpc::detail {
namespace {

using bundle::ImageKind;

cl_program create_from_source(std::string_view image, const Request& request, cl_int* status) {
  const std::size_t marker = image.find(source::end_of_definitions);
  if (marker == std::string_view::npos) {
    bundle::report_damage("its source has no place for definitions");
  }
  const std::size_t place = marker + source::end_of_definitions.size();
  std::string source{image.substr(0, place)};
  for (const Options::Definition& definition : request.added_definitions()) {
    source += source::define_directive(definition.name, definition.value);
    source += "#undef " + source::definition_marker(definition.name) + "\n";
  }
  if (!request.has_launchers) {
    source += source::define_directive(bundle::no_launchers_macro, "1");
  }
  source += image.substr(place);
  if (has_quirk(request.device, devices::Quirk::quotes_physical_lines)) {
    source.insert(0, table_of_lines(source));
  }
  const char* text = source.c_str();
  const std::size_t size = source.size();
  return api().clCreateProgramWithSource(request.context, 1, &text, &size, status);
}

cl_program create_from_spirv(std::string_view image, const Request& request, cl_int* status) {
  const std::string module = with_contractions(image, request.device);
  return spirv_creator(request.device)(request.context, module.data(), module.size(), status);
}

/// Takes over a program that has just been created.
Handle<cl_program> build_created(cl_program created, cl_int status, const DeviceList& devices,
                                 const std::string& options) {
  auto program = Handle<cl_program>::adopt(created);
  if (status != CL_SUCCESS || created == nullptr) {
    throw Error{"the driver refused it: " + status_text(status), status};
  }
  status = api().clBuildProgram(created, static_cast<cl_uint>(devices.size()), devices.data(),
                                options.c_str(), nullptr, nullptr);
  if (status != CL_SUCCESS) {
    const std::string log = build_log(created, devices[0]);
    throw Error{
        "the driver could not build it: " + status_text(status) + (log.empty() ? "" : "\n") + log,
        status};
  }
  return program;
}

Handle<cl_program> program_from(const bundle::Image& image, const Request& request) {
  // Damaged bytes must not get further than this: a truncated cubin crashes NVIDIA's driver.
  std::string scratch;
  const std::string_view bytes = image.payload.view(scratch);
  const DeviceList devices{request.device.native()};
  const std::string options = driver_options(image, request.options, request.device);
  if (image.kind != ImageKind::source && image.kind != ImageKind::spirv) {
    return load_binaries(request.context, devices, {bytes}, options);
  }
  const auto create = image.kind == ImageKind::source ? create_from_source : create_from_spirv;
  cl_int status = CL_SUCCESS;
  cl_program program = create(bytes, request, &status);
  return build_created(program, status, devices, options);
}

/// The names of the kernels that need not be created yet, each between semicolons.
std::string deferrable_kernels(cl_program program, const bundle::Image& image,
                               const Request& request) {
  if (!request.defers_kernels || !image.proven || request.variant.kernels.size() < 2) {
    return {};
  }
  const std::string names =
      query_bytes(api().clGetProgramInfo, program, cl_program_info{CL_PROGRAM_KERNEL_NAMES});
  return ";" + base::trimmed(names) + ";";
}

std::vector<BuiltKernel> create_kernels(cl_program program, const bundle::Variant& variant,
                                        const std::string& deferrable) {
  std::vector<BuiltKernel> kernels(variant.kernels.size());
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const bundle::Kernel& kernel = variant.kernels[i];
    if (!deferrable.empty() && base::contains(deferrable, ";" + kernel.name + ";")) {
      kernels[i].exists = true;
      continue;
    }
    cl_int status = CL_SUCCESS;
    kernels[i].native =
        Handle<cl_kernel>::adopt(api().clCreateKernel(program, kernel.name.c_str(), &status));
    kernels[i].exists = kernels[i].native.get() != nullptr;
    if (status != CL_SUCCESS && (!kernel.optional || status != CL_INVALID_KERNEL_NAME)) {
      throw Error{"the driver built it, but could not create the kernel '" + kernel.name +
                      "': " + status_text(status),
                  status};
    }
  }
  return kernels;
}

/// ROCm gives a kernel no parameters at all if it does not know one, and reports success.
void check_parameter_counts(const Built& built, const bundle::Variant& variant) {
  for (std::size_t i = 0; i < built.kernels.size() && api().clGetKernelInfo != nullptr; ++i) {
    const std::size_t expected = variant.kernels[i].parameter_names.size();
    cl_kernel kernel = built.kernels[i].native.get();
    if (cl_uint count = 0; kernel != nullptr &&
                           api().clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count,
                                                 nullptr) == CL_SUCCESS &&
                           count != expected) {
      throw Error{"the driver built it, but its kernel '" + variant.kernels[i].name + "' has " +
                      std::to_string(count) + " parameters, not " + std::to_string(expected),
                  CL_INVALID_KERNEL_DEFINITION};
    }
  }
}

}  // namespace

decltype(Api::clCreateProgramWithIL) spirv_creator(const LiveDevice& device) {
  auto create = api().clCreateProgramWithIL;
  if (create == nullptr || device.opencl_version < 210) {
    create = reinterpret_cast<decltype(create)>(api().clGetExtensionFunctionAddressForPlatform(
        device.platform(), "clCreateProgramWithILKHR"));
  }
  if (create == nullptr) {
    throw Error{"the OpenCL library has no clCreateProgramWithIL", CL_INVALID_OPERATION};
  }
  return create;
}

Handle<cl_program> load_binaries(cl_context context, const DeviceList& devices,
                                 const std::vector<std::string_view>& binaries,
                                 const std::string& options) {
  std::vector<std::size_t> sizes;
  std::vector<const unsigned char*> starts;
  for (const std::string_view binary : binaries) {
    sizes.push_back(binary.size());
    starts.push_back(reinterpret_cast<const unsigned char*>(binary.data()));
  }
  cl_int status = CL_SUCCESS;
  cl_program program =
      api().clCreateProgramWithBinary(context, static_cast<cl_uint>(devices.size()), devices.data(),
                                      sizes.data(), starts.data(), nullptr, &status);
  return build_created(program, status, devices, options);
}

std::vector<Options::Definition> Request::added_definitions() const {
  std::vector<Options::Definition> added;
  for (const Options::Definition& definition : options.definitions()) {
    if (std::count(variant.definitions.begin(), variant.definitions.end(),
                   bundle::Setting{definition.name, definition.value}) == 0) {
      added.push_back(definition);
    }
  }
  return added;
}

bool Built::has_kernels() const {
  return std::any_of(kernels.begin(), kernels.end(),
                     [](const auto& kernel) { return kernel.exists; });
}

Built build_image(const bundle::Image& image, const Request& request) {
  Built built;
  built.program = program_from(image, request);
  built.kernels = create_kernels(built.program.get(), request.variant,
                                 deferrable_kernels(built.program.get(), image, request));
  // If all kernels are optional, only the source can show that the device really has none.
  if (image.kind != ImageKind::source && !built.has_kernels()) {
    throw Error{"the driver built it, but it has no kernel", CL_INVALID_PROGRAM_EXECUTABLE};
  }
  // The source has checks of its own, and a recording's bundle has no signatures.
  if (image.kind != ImageKind::source && image.name != cache_image &&
      !request.variant.interface_digest.empty()) {
    check_parameter_counts(built, request.variant);
  }
  return built;
}

Handle<cl_kernel> create_kernel(cl_program program, const std::string& name) {
  cl_int status = CL_SUCCESS;
  auto kernel = Handle<cl_kernel>::adopt(api().clCreateKernel(program, name.c_str(), &status));
  if (status != CL_SUCCESS) {
    fail(status, "create the kernel '" + name + "'");
  }
  return kernel;
}

std::string build_log(cl_program program, cl_device_id device) {
  const std::string log = base::trimmed(query_bytes(api().clGetProgramBuildInfo, program, device,
                                                    cl_program_build_info{CL_PROGRAM_BUILD_LOG}));
  return with_users_lines(
      log, query_bytes(api().clGetProgramInfo, program, cl_program_info{CL_PROGRAM_SOURCE}));
}

std::string program_binary(cl_program program, cl_device_id device) {
  const auto count = query<cl_uint>(api().clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES);
  const auto ask = [&](cl_program_info property, auto& values) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the elements can be handles.
    check(api().clGetProgramInfo(program, property, values.size() * sizeof(values[0]),
                                 static_cast<void*>(values.data()), nullptr),
          "get the program's binary");
  };
  std::vector<cl_device_id> devices(count);
  std::vector<std::size_t> sizes(count);
  ask(CL_PROGRAM_DEVICES, devices);
  ask(CL_PROGRAM_BINARY_SIZES, sizes);
  // Every device gets room, since not all drivers skip a null entry.
  std::string binaries(std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}), '\0');
  std::vector<char*> pointers(count, binaries.data());
  for (cl_uint i = 1; i < count; ++i) {
    pointers[i] = pointers[i - 1] + sizes[i - 1];
  }
  ask(CL_PROGRAM_BINARIES, pointers);
  for (cl_uint i = 0; i < count; ++i) {
    if (devices[i] == device && sizes[i] != 0) {
      return {pointers[i], sizes[i]};
    }
  }
  throw Error{"the driver gives no binary for its programs", CL_INVALID_BINARY};
}

}  // namespace clpc::detail
