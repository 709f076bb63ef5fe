#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "base/packing.hpp"
#include "base/process/child.hpp"
#include "base/process/installed.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"
#include "compiler/backend/gpu/images.hpp"
#include "compiler/backend/gpu/metadata.hpp"
#include "compiler/backend/target.hpp"
#include "compiler/targets/intel/extension_macros.hpp"
#include "devices/driver_settings.hpp"
#include "devices/extensions.hpp"
#include "devices/fit.hpp"
#include "devices/profiles.hpp"
#include "devices/tools/device_tool.hpp"
#include "devices/vendor_options.hpp"

namespace clpc::compiler {
namespace {

using base::setup_failure;
using bundle::ImageKind;

constexpr const char* addressing_option = "-stateful_address_mode";

bool is_ip_version(const std::string& text) {
  const std::vector<std::string> parts = base::split(text, ".");
  return parts.size() == 3 && base::join(parts, ".") == text &&
         text.find_first_not_of("0123456789.") == std::string::npos;
}

/// The source if there is one, and else the oldest SPIR-V, since ocloc may not take a newer one.
const bundle::Image& portable_image(const bundle::Variant& variant) {
  const auto source = std::ranges::find(variant.images, ImageKind::source, &bundle::Image::kind);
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

/// Releases of ocloc differ in which of the driver's keys they read, so none may reach it.
void unset_drivers_keys() {
  unsetenv("NEOReadDebugKeys");
  for (const std::string& variable : devices::intel_driver_variables()) {
    unsetenv(variable.substr(0, variable.find('=')).c_str());
  }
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
    return base::pack(process::files_identity({ocloc_, "/etc/ld.so.cache"}),
                      devices::settings_of_drivers(), process::variables("LD_"));
  }

  std::vector<devices::Description> devices() const override {
    return {gpu::profile_named("intel-gpu", name())};
  }

  bool has_known_limits() const override { return device_ == "tgllp"; }

  /// Only the launchers are made in it. ocloc knows each device's own extensions, and the source
  /// image's checks fail if the kernels then differ.
  Environment environment(std::ostream& /*log*/) const override {
    Environment environment = Environment::of(devices::shipped_profile(devices::default_profile));
    environment.extensions.merge(Environment::of(devices()[0]).extensions);
    environment.macros["CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE"] = "0x10000";
    return environment;
  }

  Environment narrowed(Environment planned, const SourceOptions& options) const override {
    process::Child child{process::forked([&](std::ostream& /*log*/) {
      unset_drivers_keys();
      return base::pack(ask_about({planned.extensions.begin(), planned.extensions.end()},
                                  options.driver_options()));
    })};
    std::ostringstream ignored;
    for (const auto& [answer, name] :
         base::unpack<std::vector<bundle::Setting>>(child.wait().take(ignored, "ocloc"))) {
      // Features have macros only in OpenCL C 3.0.
      if (answer == devices::condition::undefined && name.starts_with("cl_")) {
        devices::change_extension(planned.extensions, "-" + name);
      }
    }
    return planned;
  }

  std::vector<bundle::Image> build(const Job& job, std::ostream& log) const override {
    const bundle::Image& portable = portable_image(job.variant);
    unset_drivers_keys();
    const process::ScratchFolder scratch;
    const std::string input = scratch / "program.in";
    base::write_file(input, portable.payload.copy());
    // With the IR inside, another device's driver would compile that, slowly and with this
    // device's macros. Without it, the driver refuses the binary and the next image is tried.
    std::vector<std::string> command{"compile",
                                     "-file",
                                     input,
                                     "-device",
                                     device_,
                                     "-64",
                                     "--format",
                                     "zebin",
                                     "-exclude_ir",
                                     "-options",
                                     devices::options_for(portable.options, vendor()),
                                     "-out_dir",
                                     scratch.path(),
                                     "-output",
                                     "program.bin",
                                     "-output_no_suffix"};
    if (portable.kind == ImageKind::spirv) {
      command.emplace_back("-spirv_input");
    }
    // Since 24.26. The driver takes a bindless kernel only to compile it again from the IR.
    if (base::contains(process::run_program({ocloc_, "compile", "--help"}).output,
                       addressing_option)) {
      command.insert(command.end(), {addressing_option, "bindful"});
    }
    const std::string messages = run(command);
    if (settings_.verbose) {
      log << "clpc: ocloc says of '" << job.name << "':\n" << messages << '\n';
    }
    // Since 23.30, ocloc adds an extension of its own.
    const std::string output =
        process::first_existing({scratch / "program.bin.bin", scratch / "program.bin"});
    if (output.empty()) {
      throw base::kernel_failure("ocloc wrote no binary");
    }
    const std::string bytes = base::read_file(output);
    run({"validate", "-file", output});

    bundle::Image image =
        gpu::make_image(job, name(), {devices::condition::intel_device, ip_version_}, bytes);
    std::ranges::copy_if(
        portable.conditions, std::back_inserter(image.conditions),
        [](const bundle::Setting& each) { return each.name != devices::condition::spirv; });
    if (portable.kind == ImageKind::source) {
      std::ranges::copy(
          ask_about(intel::extensions_named_in(portable.payload.copy()), portable.options),
          std::back_inserter(image.conditions));
    }
    if (const devices::Names settings = devices::intel_compiler_variables(); !settings.empty()) {
      image.conditions.push_back({devices::settings_condition, devices::settings_digest(settings)});
    }
    image.usage = gpu::read_zebin(bytes, job.variant);
    return {image};
  }

 private:
  /// What ocloc answers to tests of these macros, as conditions.
  std::vector<bundle::Setting> ask_about(const std::vector<std::string>& names,
                                         const std::string& options) const {
    if (names.empty()) {
      return {};
    }
    const process::ScratchFolder scratch;
    base::write_file(scratch / "probe.cl", intel::extension_probe(names));
    run({"compile", "-file", scratch / "probe.cl", "-device", device_, "-64", "-spv_only",
         "-options", devices::options_for(options, vendor()), "-out_dir", scratch.path()});
    const std::vector<std::string> outputs = process::matching_paths(scratch.path(), "/*.spv");
    if (outputs.empty()) {
      throw base::kernel_failure("ocloc wrote no SPIR-V");
    }
    return intel::extension_conditions(names, base::read_file(outputs[0]));
  }

  /// Gives what ocloc printed.
  std::string run(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), ocloc_);
    process::Outcome outcome =
        process::run_program(arguments, std::chrono::seconds{settings_.timeout_seconds});
    // What follows names scratch files.
    outcome.output.resize(std::min(outcome.output.find("Command was:"), outcome.output.size()));
    if (!outcome.succeeded()) {
      throw base::kernel_failure(outcome.failure_text("ocloc"));
    }
    return base::trimmed(outcome.output);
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
    base::write_file(scratch / "empty.cl", "kernel void empty(void) {}\n");
    const bool known =
        process::run_program({ocloc, "compile", "-file", scratch / "empty.cl", "-device", device,
                              "-spv_only", "-out_dir", scratch.path()})
            .succeeded();
    return std::vector<std::string>(known ? 1 : 0, device);
  }
  std::vector<std::string> versions;
  if (!device.empty() && !device.starts_with('-')) {
    versions = base::split(process::run_program({ocloc, "ids", device}).output, " \r\n");
  }
  std::erase_if(versions, std::not_fn(is_ip_version));
  return versions;
}

}  // namespace

/// The argument is a device, a family or an IP version, as `ocloc` names them.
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
