#include "tool/native_images.hpp"

#include <algorithm>

#include "clpc/error.hpp"
#include "loading/conditions.hpp"
#include "loading/load.hpp"
#include "process/ptxas.hpp"
#include "system/text.hpp"
#include "tool/pocl_binary.hpp"

// After api.hpp, which sets the OpenCL version.
#include <CL/cl_ext.h>

namespace clpc::tool {
namespace {

using format::ImageKind;

/// A driver's own code is tried before code of the same kind that was built without it.
constexpr std::uint64_t native_preference = 1'000'000;

/// The source if there is one, since that is what the driver does best with.
format::Variant with_portable_images(const std::string& name, format::Variant variant) {
  const auto is = [](ImageKind kind) {
    return [kind](const format::Image& image) { return image.kind == kind; };
  };
  auto& images = variant.images;
  const bool has_source = std::any_of(images.begin(), images.end(), is(ImageKind::source));
  images.erase(std::remove_if(images.begin(), images.end(),
                              std::not_fn(is(has_source ? ImageKind::source : ImageKind::spirv))),
               images.end());
  if (images.empty()) {
    throw process::setup_failure("the bundle '" + name + "' has no source or SPIR-V to build from");
  }
  return variant;
}

}  // namespace

format::Image take_native_image(const std::string& program_name, const format::Variant& variant,
                                const detail::DeviceFacts& device, const NativeSettings& settings,
                                std::ostream& log) {
  const format::Variant portable = with_portable_images(program_name, variant);
  const Options options =
      Options{}.image(portable.images.front().kind == ImageKind::source ? "source" : "spirv");
  const detail::Request request{portable, options, device.shared_context(), device};
  detail::Loaded loaded;
  try {
    loaded = load_best(program_name, request);
  } catch (const Error& error) {
    throw process::kernel_failure(error.what());
  }
  const std::string driver_log = detail::build_log(loaded.built.program.get(), device.device());
  if (!driver_log.empty() &&
      (settings.verbose || (settings.warnings && detail::contains(driver_log, "warning")))) {
    log << "clpc: the driver of '" << device.text(CL_DEVICE_NAME) << "' says of '" << program_name
        << "':\n"
        << driver_log << '\n';
  }

  specialise_on_pocl(loaded.built, request);
  trim_pocl_bitcode(device, detail::environment("POCL_CACHE_DIR"));
  format::Image binary;
  binary.name = "native:binary";
  binary.kind = ImageKind::machine_code;
  binary.preference = native_preference;
  binary.options = loaded.options;
  binary.conditions = driver_identity(device);
  binary.payload =
      format::Payload::of(detail::program_binary(loaded.built.program.get(), device.device()));

  if (device.supports("cl_nv_compiler_options")) {
    binary.kind = ImageKind::assembly;  // NVIDIA's "binary" is PTX.
  } else if (loaded.built.has_kernels()) {
    try {
      detail::build_image(binary, request);
      binary.proven = true;
    } catch (const Error& error) {
      if (settings.warnings) {
        process::warn(log, "the driver of '" + device.text(CL_DEVICE_NAME) +
                               "' does not load its own binary of '" + program_name +
                               "': " + error.what());
      }
    }
  }
  return binary;
}

format::Image assemble_cubin(const format::Variant& variant, const format::Image& ptx,
                             const detail::DeviceFacts& device, const std::string& ptxas) {
  if (ptxas.empty()) {
    throw Error{"ptxas is not on PATH or under CUDA_PATH"};
  }
  const std::string architecture =
      "sm_" + std::to_string(device.number(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV)) +
      std::to_string(device.number(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
  format::Image cubin = ptx;
  cubin.name = "native:cubin";
  cubin.kind = ImageKind::machine_code;
  process::Cubin assembled =
      process::assemble(ptxas, ptx.payload.copy(), architecture, ptx.options, {});
  cubin.payload = format::Payload::of(std::move(assembled.bytes));
  cubin.usage = std::move(assembled.usage);
  detail::build_image(cubin, {variant, {}, device.shared_context(), device});
  cubin.proven = true;
  return cubin;
}

}  // namespace clpc::tool
