#include "targets/intel/intel.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "process/scratch.hpp"
#include "system/text.hpp"
#include "targets/gpu/images.hpp"
#include "targets/gpu/metadata.hpp"

namespace clpc::compiler {
namespace {

using format::ImageKind;
using process::setup_failure;

/// What Intel's GPU drivers have beyond the typical. Only the launchers are made with this list:
/// ocloc knows each device's own, and the source image's checks fail if the kernels then differ.
constexpr const char* intel_extensions[] = {"cl_intel_subgroups",
                                            "cl_intel_required_subgroup_size"};

bool is_ip_version(const std::string& text) {
  const std::vector<std::string> parts = detail::split(text, ".");
  return parts.size() == 3 && detail::join(parts, ".") == text &&
         text.find_first_not_of("0123456789.") == std::string::npos;
}

/// The source if there is one, and else the oldest SPIR-V, since ocloc may not take a newer one.
const format::Image& portable_image(const format::Variant& variant) {
  const auto source = std::ranges::find(variant.images, ImageKind::source, &format::Image::kind);
  if (source != variant.images.end()) {
    return *source;
  }
  const auto spirv = std::find_if(variant.images.rbegin(), variant.images.rend(),
                                  [](const auto& each) { return each.name.starts_with("spirv:"); });
  if (spirv == variant.images.rend()) {
    throw setup_failure("ocloc needs the source or 64-bit SPIR-V; add -t spirv");
  }
  return *spirv;
}

class Intel : public Target {
 public:
  Intel(std::string ocloc, std::string device, std::string ip_version, ToolSettings settings)
      : ocloc_{std::move(ocloc)},
        device_{std::move(device)},
        ip_version_{std::move(ip_version)},
        settings_{std::move(settings)} {}

  std::string name() const override { return "intel:" + device_; }
  std::string vendor() const override { return "intel"; }
  bool builds_from_images() const override { return true; }

  /// ocloc is only a front for libraries that it opens by name. Installing any rewrites the dynamic
  /// loader's cache.
  std::string tool_identity() const override {
    std::string text = gpu::files_identity({ocloc_, "/etc/ld.so.cache"});
    for (char** variable = environ; *variable != nullptr; ++variable) {
      if (detail::starts_with(*variable, "IGC_") || detail::starts_with(*variable, "LD_")) {
        text += *variable;
      }
    }
    return text;
  }

  Environment environment(std::ostream& /*log*/) const override {
    Environment environment = Environment::typical();
    environment.extensions.insert(std::begin(intel_extensions), std::end(intel_extensions));
    for (const char* macro : {"__SPIRV", "__SPIRV__", "__SPIRV64", "__SPIRV64__"}) {
      environment.macros[macro] = std::nullopt;
    }
    return environment;
  }

  std::vector<format::Image> build(const Job& job, std::ostream& log) const override {
    const format::Image& portable = portable_image(job.variant);
    const process::ScratchFolder scratch;
    const std::string input = scratch / "program.in";
    detail::write_file(input, portable.payload.copy());
    // With the IR inside, another device's driver would compile that, slowly and with this
    // device's macros. Without it, the driver refuses the binary and the next image is tried.
    std::vector<std::string> command{
        "compile",      "-file",   input,         "-device",          device_,          "-64",
        "--format",     "zebin",   "-exclude_ir", "-options",         portable.options, "-out_dir",
        scratch.path(), "-output", "program.bin", "-output_no_suffix"};
    if (portable.kind == ImageKind::spirv) {
      command.emplace_back("-spirv_input");
    }
    const std::string messages = run(command);
    if (settings_.verbose) {
      log << "clpc: ocloc says of '" << job.name << "':\n" << messages << '\n';
    }
    const std::string bytes = detail::read_file(scratch / "program.bin");
    run({"validate", "-file", scratch / "program.bin"});

    format::Image image =
        gpu::make_image(job, name(), {format::condition::intel_device, ip_version_}, bytes);
    std::ranges::copy_if(
        portable.conditions, std::back_inserter(image.conditions),
        [](const format::Setting& each) { return each.name != format::condition::spirv; });
    image.usage = gpu::read_zebin(bytes, job.variant);
    return {image};
  }

 private:
  /// Gives what ocloc printed.
  std::string run(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), ocloc_);
    process::Outcome outcome =
        process::run_program(arguments, std::chrono::seconds{settings_.timeout_seconds});
    // What follows names scratch files.
    outcome.output.resize(std::min(outcome.output.find("Command was:"), outcome.output.size()));
    if (!outcome.succeeded()) {
      throw process::kernel_failure(outcome.failure_text("ocloc"));
    }
    return detail::trimmed(outcome.output);
  }

  std::string ocloc_;
  std::string device_;
  std::string ip_version_;
  ToolSettings settings_;
};

/// Empty if ocloc does not know the device.
std::vector<std::string> ip_versions(const std::string& ocloc, const std::string& device) {
  if (is_ip_version(device)) {
    // It lists only a name's versions. Of a version, it tells in compiling.
    const process::ScratchFolder scratch;
    detail::write_file(scratch / "empty.cl", "kernel void empty(void) {}\n");
    const bool known =
        process::run_program({ocloc, "compile", "-file", scratch / "empty.cl", "-device", device,
                              "-spv_only", "-out_dir", scratch.path()})
            .succeeded();
    return std::vector<std::string>(known ? 1 : 0, device);
  }
  std::vector<std::string> versions;
  if (!device.empty() && !device.starts_with('-')) {
    versions = detail::split(process::run_program({ocloc, "ids", device}).output, " \r\n");
  }
  std::erase_if(versions, std::not_fn(is_ip_version));
  return versions;
}

}  // namespace

Targets make_intel(const std::string& argument, const ToolSettings& settings) {
  const std::string ocloc = process::find_program("ocloc");
  if (ocloc.empty()) {
    throw setup_failure("ocloc is not on PATH; on Debian, install intel-opencl-icd");
  }
  const std::vector<std::string> versions = ip_versions(ocloc, argument);
  if (versions.empty()) {
    throw setup_failure(fmt::format(
        "'intel:{}' names no Intel GPU; use one that 'ocloc compile --help' lists, such as "
        "intel:tgllp",
        argument));
  }
  Targets targets;
  for (const std::string& version : versions) {
    targets.push_back(std::make_shared<Intel>(ocloc, versions.size() == 1 ? argument : version,
                                              version, settings));
  }
  return targets;
}

}  // namespace clpc::compiler
