#include "tools/device/native_images.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/this_process.hpp"
#include "clpc/error.hpp"
#include "devices/drivers.hpp"
#include "devices/identity.hpp"
#include "devices/tools/ptxas.hpp"
#include "runtime/loading/load.hpp"
#include "tools/device/pocl_binary.hpp"

namespace clpc::device_tool {
namespace {

using bundle::ImageKind;

/// A driver's own code is tried before code of the same kind that was built without it.
constexpr std::uint64_t native_preference = 1'000'000;

/// The source if there is one, since that is what the driver does best with.
bundle::Variant with_portable_images(const std::string& name, bundle::Variant variant) {
  const auto is = [](ImageKind kind) {
    return [kind](const bundle::Image& image) { return image.kind == kind; };
  };
  auto& images = variant.images;
  const bool has_source = std::any_of(images.begin(), images.end(), is(ImageKind::source));
  images.erase(std::remove_if(images.begin(), images.end(),
                              std::not_fn(is(has_source ? ImageKind::source : ImageKind::spirv))),
               images.end());
  if (images.empty()) {
    throw base::setup_failure("the bundle '" + name + "' has no source or SPIR-V to build from");
  }
  return variant;
}

}  // namespace

bundle::Image native_image_of(cl_program program, const detail::LiveDevice& device,
                              std::string options) {
  trim_pocl_bitcode(device, base::environment("POCL_CACHE_DIR"));
  bundle::Image binary;
  binary.name = "native:binary";
  binary.kind =
      has_quirk(device, devices::Quirk::gives_ptx) ? ImageKind::assembly : ImageKind::machine_code;
  binary.preference = native_preference;
  binary.options = std::move(options);
  binary.conditions = driver_identity(device);
  binary.payload = bundle::Payload::of(detail::program_binary(program, device.native()));
  return binary;
}

bundle::Image take_native_image(const std::string& program_name, const bundle::Variant& variant,
                                const detail::LiveDevice& device, const NativeSettings& settings,
                                std::ostream& log) {
  const bundle::Variant portable = with_portable_images(program_name, variant);
  const Options options =
      Options{}.image(portable.images.front().kind == ImageKind::source ? "source" : "spirv");
  const detail::Request request{portable, options, device.shared_context(), device};
  detail::Loaded loaded;
  try {
    loaded = load_best(program_name, request);
  } catch (const Error& error) {
    throw base::kernel_failure(error.what());
  }
  const std::string driver_log = detail::build_log(loaded.built.program.get(), device.native());
  if (!driver_log.empty() &&
      (settings.verbose || (settings.warnings && base::contains(driver_log, "warning")))) {
    log << "clpc: the driver of '" << device.name << "' says of '" << program_name << "':\n"
        << driver_log << '\n';
  }

  if (settings.warnings && has_quirk(device, devices::Quirk::compiles_at_launch) &&
      base::starts_with(device.driver_version, "1.")) {
    base::warn(log, "PoCL before 3.0 keeps no local size in a binary, so '" + program_name +
                        "' will still compile at its first launches on '" + device.name + "'");
  }
  specialise_on_pocl(loaded.built, request);
  bundle::Image binary = native_image_of(loaded.built.program.get(), device, loaded.options);
  if (binary.kind == ImageKind::machine_code && loaded.built.has_kernels()) {
    try {
      detail::build_image(binary, request);
      binary.proven = true;
    } catch (const Error& error) {
      if (settings.warnings) {
        base::warn(log, "the driver of '" + device.name + "' does not load its own binary of '" +
                            program_name + "': " + error.what());
      }
    }
  }
  return binary;
}

bundle::Image assemble_cubin(const bundle::Variant& variant, const bundle::Image& ptx,
                             const detail::LiveDevice& device, const std::string& ptxas) {
  if (ptxas.empty()) {
    throw Error{"ptxas is not on PATH or under CUDA_PATH"};
  }
  const std::string architecture = "sm_" + std::to_string(device.architecture);
  bundle::Image cubin = ptx;
  cubin.name = "native:cubin";
  cubin.kind = ImageKind::machine_code;
  devices::Cubin assembled =
      devices::assemble(ptxas, ptx.payload.copy(), architecture, ptx.options, {});
  cubin.payload = bundle::Payload::of(std::move(assembled.bytes));
  cubin.usage = std::move(assembled.usage);
  detail::build_image(cubin, {variant, {}, device.shared_context(), device});
  cubin.proven = true;
  return cubin;
}

}  // namespace clpc::device_tool
