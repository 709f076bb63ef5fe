#include "targets/nvidia/nvidia.hpp"

#include <fmt/core.h>

#include "process/ptxas.hpp"
#include "targets/gpu/images.hpp"
#include "targets/nvidia/toolkit.hpp"
#include "targets/nvidia/translation.hpp"

namespace clpc::compiler {
namespace {

// These tables are what the compiler in driver 580 predefines, where that differs from Clang.
constexpr const char* driver_extensions[] = {
    "__opencl_c_3d_image_writes",
    "__opencl_c_fp64",
    "__opencl_c_images",
    "__opencl_c_int64",
    "cl_clang_storage_class_specifiers",
    "cl_khr_3d_image_writes",
    "cl_khr_byte_addressable_store",
    "cl_khr_fp64",
    "cl_khr_gl_sharing",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_icd",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",

    "cl_khr_select_fprounding_mode",
    "cl_nv_pragma_unroll",
};

constexpr std::pair<const char*, const char*> driver_macros[] = {
    {version_macro, "__OPENCL_C_VERSION__"},
    {"__IMAGE_SUPPORT__", "1"},
    {"__NV_64_BIT_POINTERS", "1"},
    {"__NV_CL_C_VERSION", "__OPENCL_C_VERSION__"},
    {"__NV_CL_C_VERSION_1_0", "100"},
    {"__NV_CL_C_VERSION_1_1", "110"},
    {"__NV_CL_C_VERSION_1_2", "120"},
    {"__NV_CL_C_VERSION_2_0", "200"},
    {"__NV_CL_C_VERSION_3_0", "300"},
    {"__NV_HAVE_VEC3", "1"},
    {"__ROUNDING_MODE__", "rte"},
};

class Nvidia : public Target {
 public:
  Nvidia(nvidia::Architecture architecture, const ToolSettings& settings)
      : architecture_{architecture},
        toolkit_{nvidia::Toolkit::find(settings.ptxas)},
        obstacle_{toolkit_.obstacle_to_cubins(architecture)},
        time_limit_{settings.timeout_seconds} {}

  std::string name() const override { return "nvidia:" + architecture_.name(); }
  std::string vendor() const override { return "nvidia"; }

  std::string tool_identity() const override {
    return gpu::files_identity({toolkit_.libclc, toolkit_.ptxas, toolkit_.libdevice});
  }

  Environment environment(std::ostream& log) const override {
    toolkit_.require_libclc();
    if (!obstacle_.empty()) {
      process::warn(log, fmt::format("{}, so {} gives PTX and no cubin. The driver compiles PTX at "
                                     "the first start, which saves only half the time of source. "
                                     "The CUDA Toolkit has ptxas.",
                                     obstacle_, name()));
    }
    Environment environment;
    environment.triple = "nvptx64-nvidia-nvcl";
    // The driver takes `asm`, for PTX.
    environment.clang_options = {"-fgnu-keywords", "-target-cpu", architecture_.name(),
                                 "-target-feature",
                                 fmt::format("+ptx{}", architecture_.ptx_version)};
    environment.extensions = {std::begin(driver_extensions), std::end(driver_extensions)};
    environment.macros = {std::begin(driver_macros), std::end(driver_macros)};
    environment.macros["__CUDA_ARCH__"] = std::nullopt;
    // The driver does arithmetic on `half`, though it does not say so.
    environment.extensions.insert("cl_khr_fp16");
    environment.macros["cl_khr_fp16"] = std::nullopt;
    return environment;
  }

  std::vector<format::Image> build(const Job& job, std::ostream& log) const override {
    const std::string capability = std::to_string(architecture_.capability);
    const std::string text = nvidia::translate(job, architecture_, toolkit_, log);
    // In this driver the macro follows the language, whatever the device's version.
    Job fixed = job;
    std::erase_if(fixed.macro_conditions, [](const format::Setting& each) {
      return each.name == format::condition::opencl_version;
    });
    // The driver's own PTX ends in a NUL.
    format::Image ptx = gpu::make_image(fixed, name() + ":ptx",
                                        {format::condition::nvidia_ptx, capability}, text + '\0');
    ptx.kind = format::ImageKind::assembly;
    ptx.preference = architecture_.capability;
    if (!obstacle_.empty()) {
      return {ptx};
    }
    process::Cubin assembled =
        process::assemble(toolkit_.ptxas, text, architecture_.name(), ptx.options, time_limit_);
    format::Image cubin =
        gpu::make_image(fixed, name() + ":cubin", {format::condition::nvidia_cubin, capability},
                        std::move(assembled.bytes));
    cubin.preference = architecture_.capability;
    cubin.usage = std::move(assembled.usage);
    return {cubin, ptx};
  }

 private:
  nvidia::Architecture architecture_;
  nvidia::Toolkit toolkit_;
  std::string obstacle_;
  std::chrono::seconds time_limit_;
};

}  // namespace

Targets make_nvidia(const std::string& argument, const ToolSettings& settings) {
  return {std::make_shared<Nvidia>(nvidia::Architecture::named(argument), settings)};
}

}  // namespace clpc::compiler
