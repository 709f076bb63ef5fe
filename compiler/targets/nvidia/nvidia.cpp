#include <fmt/core.h>

#include <algorithm>

#include "base/process/installed.hpp"
#include "base/text.hpp"
#include "compiler/backend/gpu/images.hpp"
#include "compiler/backend/target.hpp"
#include "compiler/targets/nvidia/inline_ptx.hpp"
#include "compiler/targets/nvidia/toolkit.hpp"
#include "compiler/targets/nvidia/translation.hpp"
#include "devices/fit.hpp"

namespace clpc::compiler {
namespace {

class Nvidia : public Target {
 public:
  Nvidia(nvidia::Architecture architecture, const ToolSettings& settings)
      : architecture_{architecture},
        toolkit_{nvidia::Toolkit::find(settings.ptxas)},
        obstacle_{toolkit_.obstacle_to_cubins(architecture)},
        settings_{settings} {}

  std::string name() const override { return "nvidia:" + architecture_.name(); }
  std::string vendor() const override { return "nvidia"; }

  std::vector<devices::Description> devices() const override {
    return {gpu::profile_named("nvidia", name())};
  }

  std::string tool_identity() const override {
    return process::files_identity({toolkit_.libclc, toolkit_.ptxas, toolkit_.libdevice});
  }

  Environment environment(std::ostream& log) const override {
    toolkit_.require_libclc();
    if (!obstacle_.empty()) {
      base::warn(log, fmt::format("{}, so {} gives PTX and no cubin. The driver compiles PTX at "
                                  "the first start, which saves only half the time of source. "
                                  "The CUDA Toolkit has ptxas.",
                                  obstacle_, name()));
    }
    Environment environment = gpu::environment_for(devices()[0], "nvptx64-nvidia-nvcl");
    environment.clang_options.insert(environment.clang_options.end(),
                                     {"-target-cpu", architecture_.clangs_name(), "-target-feature",
                                      fmt::format("+ptx{}", architecture_.ptx_version)});
    environment.macros[version_macro] = "__OPENCL_C_VERSION__";
    // Without these, a class can have no base and no static member.
    environment.for_cpp = {"__opencl_c_generic_address_space",
                           "__opencl_c_program_scope_global_variables"};
    return environment;
  }

  std::vector<bundle::Image> build(const Job& job, std::ostream& log) const override {
    auto [text, has_asm] = nvidia::translate(job, architecture_, toolkit_, log);
    // In this driver the version macro follows the language, whatever the device's version.
    Job fixed = job;
    std::erase_if(fixed.macro_conditions, [](const bundle::Setting& each) {
      return each.name == devices::condition::opencl_version;
    });
    const auto image_of = [&](const char* kind, const char* condition, std::string bytes) {
      bundle::Image image = gpu::make_image(fixed, name() + kind,
                                            {condition, architecture_.number()}, std::move(bytes));
      image.preference = architecture_.capability;
      return image;
    };
    bundle::Image ptx = image_of(":ptx", devices::condition::nvidia_ptx, "");
    ptx.kind = bundle::ImageKind::assembly;
    std::vector<bundle::Image> images;
    if (obstacle_.empty()) {
      devices::Cubin cubin =
          nvidia::assemble_raising_version(text, toolkit_, architecture_, ptx.options, settings_);
      const auto has = [&](const char* option) {
        return std::ranges::count(settings_.ptxas_options, option) != 0;
      };
      if (base::has_word(ptx.options, "-cl-nv-verbose") || has("-v") || has("--verbose")) {
        log << cubin.report;
      }
      images.push_back(
          image_of(":cubin", devices::condition::nvidia_cubin, std::move(cubin.bytes)));
      images.back().usage = std::move(cubin.usage);
    } else if (has_asm) {
      nvidia::raise_to_newest_version(text);
    }
    // The driver's own PTX ends in a NUL.
    ptx.payload = bundle::Payload::of(text + '\0');
    images.push_back(std::move(ptx));
    return images;
  }

 private:
  nvidia::Architecture architecture_;
  nvidia::Toolkit toolkit_;
  std::string obstacle_;
  ToolSettings settings_;
};

}  // namespace

/// The argument is a compute capability, such as "sm_90".
Targets make_nvidia(const std::string& argument, const ToolSettings& settings) {
  return {std::make_shared<Nvidia>(nvidia::Architecture::named(argument), settings)};
}

}  // namespace clpc::compiler
