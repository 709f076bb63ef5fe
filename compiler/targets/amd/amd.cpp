#include <fmt/core.h>

#include <llvm/TargetParser/TargetParser.h>
#include <llvm/TargetParser/Triple.h>

#include <filesystem>

#include <algorithm>

#include "base/process/child.hpp"
#include "base/process/installed.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"
#include "compiler/backend/builtin_names.hpp"
#include "compiler/backend/gpu/compilation.hpp"
#include "compiler/backend/gpu/images.hpp"
#include "compiler/backend/gpu/metadata.hpp"
#include "compiler/backend/integer_builtins.hpp"
#include "compiler/backend/target.hpp"
#include "compiler/targets/amd/assumptions.hpp"
#include "compiler/targets/amd/sub_groups.hpp"
#include "devices/fit.hpp"

namespace clpc::compiler {
namespace {

using base::setup_failure;

/// A processor, and the settings of those of its features that the code depends on.
struct TargetId {
  std::string processor;
  /// As LLVM spells them: "-xnack".
  std::vector<std::string> features;
  bool has_wave32 = false;
};

constexpr const char* amd_triple = "amdgcn-amd-amdhsa";

/// The processors for data centres have had none since gfx942.
bool has_image_instructions(const std::string& processor) {
  llvm::StringMap<bool> features;
  llvm::AMDGPU::fillAMDGPUFeatureMap(processor, llvm::Triple{amd_triple}, features);
  return features.lookup("image-insts");
}

TargetId parse_target_id(const std::string& text) {
  namespace amdgpu = llvm::AMDGPU;
  const std::vector<std::string> parts = base::split(text, ":");
  const amdgpu::GPUKind kind = parts.empty() ? amdgpu::GK_NONE : amdgpu::parseArchAMDGCN(parts[0]);
  if (kind == amdgpu::GK_NONE || amdgpu::getArchNameAMDGCN(kind) != parts[0] ||
      base::contains(text, "generic") || amdgpu::getIsaVersion(parts[0]).Major < 7) {
    throw setup_failure(fmt::format(
        "'amd:{}' names no AMD GPU; use the name that 'clpc devices' shows, such as amd:gfx1030",
        text));
  }
  const unsigned attributes = amdgpu::getArchAttrAMDGCN(kind);
  TargetId id{parts[0], {}, (attributes & amdgpu::FEATURE_WAVE32) != 0};
  std::size_t next = 1;
  for (const auto& [name, flag] : {std::pair{std::string{"sramecc"}, amdgpu::FEATURE_SRAMECC},
                                   std::pair{std::string{"xnack"}, amdgpu::FEATURE_XNACK}}) {
    if (next < parts.size() && (attributes & flag) != 0 &&
        (parts[next] == name + "+" || parts[next] == name + "-")) {
      id.features.push_back(parts[next++].back() + name);
    }
  }
  if (next < parts.size()) {
    throw setup_failure(fmt::format(
        "'{}' in 'amd:{}' is no setting of {}; those that a GPU has are written :sramecc+:xnack-",
        parts[next], text, parts[0]));
  }
  return id;
}

/// Of the folders that releases and distributions use, the first that has this library. Else the
/// first that exists, for a message.
std::string find_device_libraries(const std::string& library) {
  const std::string root = process::variable("ROCM_PATH");
  std::vector<std::string> roots{root};
  if (root.empty()) {
    const char* multiarch = "/usr/lib/" CLPC_LIBRARY_ARCHITECTURE;
    roots = {process::shipped_path("rocm"),
             "/opt/rocm",
             multiarch,
             "/usr/lib64/rocm",
             "/usr/lib64",
             "/usr/lib",
             "/usr"};
  }
  std::erase(roots, "");
  std::vector<std::string> folders;
  for (const std::string& each : roots) {
    for (const char* llvm : {"", "/lib", "/lib/llvm", "/llvm", "/lib/llvm-*"}) {
      for (const char* resources : {"", "/lib/clang/*", "/lib/clang/*/lib"}) {
        std::ranges::copy(
            process::matching_paths(each, llvm + (resources + std::string{"/amdgcn/bitcode/"})),
            std::back_inserter(folders));
      }
    }
  }
  const auto fitting = std::ranges::find_if(folders, [&](const std::string& folder) {
    return !process::first_existing({folder + library + ".bc"}).empty();
  });
  return fitting != folders.end() ? *fitting : process::first_existing(folders);
}

/// Without `reqd_work_group_size`, a kernel is built for at most 256 work-items.
void allow_declared_sizes(llvm::Module& module, const bundle::Variant& variant) {
  for (const bundle::Kernel& kernel : variant.kernels) {
    const std::size_t most = gpu::largest_declared_size(kernel);
    llvm::Function* function = module.getFunction(kernel.name);
    if (most > 256 && function != nullptr && !function->hasMetadata("reqd_work_group_size")) {
      function->addFnAttr("amdgpu-flat-work-group-size", fmt::format("1,{}", most));
    }
  }
}

class Amd : public Target {
 public:
  Amd(const std::string& id, ToolSettings settings)
      : text_{id}, id_{parse_target_id(id)}, settings_{std::move(settings)} {
    if (settings_.wave64 && id_.has_wave32) {
      id_.features.emplace_back("+wavefrontsize64");
      id_.has_wave32 = false;
    }
  }

  std::string name() const override { return "amd:" + text_; }
  std::string vendor() const override { return "amd"; }

  std::vector<devices::Description> devices() const override {
    const unsigned generation = llvm::AMDGPU::getIsaVersion(id_.processor).Major;
    std::vector<devices::Description> drivers{gpu::profile_named("amd", name())};
    if (generation < 9) {
      drivers[0].opencl_version = 120;
    }
    if (!has_image_instructions(id_.processor)) {
      std::erase_if(drivers[0].features,
                    [](const std::string& each) { return each.ends_with("_images"); });
    }
    // The processors for data centres have no driver there.
    if (generation < 10 && !base::has_word("gfx908 gfx90a gfx942 gfx950", id_.processor)) {
      drivers.push_back(gpu::profile_named("amd", name() + " on Windows"));
      drivers.back().limits.local_memory = 32768;
    }
    return drivers;
  }

  /// The newest have more local memory.
  bool has_known_limits() const override {
    return !text_.starts_with("gfx95") && !text_.starts_with("gfx125");
  }

  std::string tool_identity() const override {
    std::vector<std::string> files = process::matching_paths(folder_, "/*");
    files.push_back(linker_);
    return process::files_identity(files);
  }

  Environment environment(std::ostream& /*log*/) const override {
    require_tools();
    Environment environment = gpu::environment_for(devices()[0], amd_triple);
    // Clang 22 no longer has these.
    for (const char* macro : {"__AMDGCN_WAVEFRONT_SIZE", "__AMDGCN_WAVEFRONT_SIZE__"}) {
      environment.macros[macro] = id_.has_wave32 ? "32" : "64";
    }
    if (!has_image_instructions(id_.processor)) {
      environment.macros["__IMAGE_SUPPORT__"] = std::nullopt;
      // The driver still lists cl_khr_3d_image_writes, which Clang takes only with this.
      environment.extensions.insert("__opencl_c_images");
      environment.unannounced.insert("__opencl_c_images");
    }
    // Version 5 is the newest that every ROCm since 5.2 loads.
    environment.clang_options = {"-target-cpu", id_.processor, "-mcode-object-version=5"};
    for (const std::string& feature : id_.features) {
      environment.clang_options.insert(environment.clang_options.end(),
                                       {"-target-feature", feature});
    }
    return environment;
  }

  std::vector<bundle::Image> build(const Job& job, std::ostream& log) const override {
    gpu::Compilation compilation{job, name(), {id_.processor, base::join(id_.features, ",")}, log};
    // It calls into the libraries, so it cannot wait for its place among the optimisations.
    compilation.run("amdgpu-printf-runtime-binding");
    refuse_device_enqueue(compilation);
    expand_integer_builtins(compilation.module());
    amd::complete_sub_groups(compilation, id_.has_wave32 ? 32 : 64);
    link_libraries(compilation, job.input.options);
    compilation.refuse_undefined({"printf"});
    allow_declared_sizes(compilation.module(), job.variant);
    // Only the optimiser would find this out. Without it, drivers take a kernel for one that
    // enqueues others, and that for Windows then wants a queue on the device.
    for (llvm::Function& function : compilation.module()) {
      function.addFnAttr("amdgpu-no-completion-action");
    }
    const auto optimise = [](gpu::Compilation& each) { each.run("default<O3>"); };
    if (settings_.wants_assembly) {
      bundle::Image listing =
          gpu::make_image(job, name(), {devices::condition::amd_target, text_},
                          compilation.finish(llvm::CodeGenFileType::AssemblyFile, optimise));
      listing.kind = bundle::ImageKind::assembly;
      return {listing};
    }
    const std::string bytes = link_code_object(gpu::without_local_size_parameter(
        compilation.finish(llvm::CodeGenFileType::ObjectFile, optimise)));
    bundle::Image image =
        gpu::make_image(job, name(), {devices::condition::amd_target, text_}, bytes);
    std::ranges::copy(amd::varying_macro_conditions(job, text_, settings_.wave64, log),
                      std::back_inserter(image.conditions));
    image.preference = std::ranges::count(text_, ':');
    image.usage = gpu::read_code_object(bytes, job.variant);
    return {image};
  }

 private:
  std::string library(const std::string& name) const { return folder_ + name + ".bc"; }
  std::string processor_library() const {
    return "oclc_isa_version_" + id_.processor.substr(std::strlen("gfx"));
  }

  void require_tools() const {
    if (folder_.empty()) {
      throw setup_failure(
          "ROCm's device libraries are missing; on Debian, install rocm-device-libs, or set "
          "ROCM_PATH to where ROCm is installed");
    }
    if (process::first_existing({library(processor_library())}).empty()) {
      throw setup_failure(fmt::format(
          "ROCm's device libraries in '{}' are too old for {}; set ROCM_PATH to a newer ROCm",
          folder_, id_.processor));
    }
    if (linker_.empty()) {
      throw setup_failure("ld.lld is missing; on Debian, install lld-22");
    }
  }

  /// The libraries have these, but each release expects the block handles of its own LLVM.
  static void refuse_device_enqueue(gpu::Compilation& compilation) {
    for (const llvm::Function& function : compilation.module()) {
      if (function.isDeclaration() &&
          base::has_word("enqueue_kernel enqueue_marker", source_name(function))) {
        compilation.refuse_calls(function, "'" + source_name(function) + "'");
      }
    }
  }

  void link_libraries(gpu::Compilation& compilation, const SourceOptions& options) const {
    for (const char* name : {"opencl", "ocml", "ockl"}) {
      compilation.link(library(name));
    }
    // These hold the constants by which the others choose their code. Releases differ in which
    // of them they have.
    const std::pair<std::string, bool> switches[] = {
        {"daz_opt", compilation.flushes_subnormals()},
        {"unsafe_math", compilation.relaxes_maths()},
        {"finite_only", options.has_opencl_option("-cl-finite-math-only") ||
                            options.has_opencl_option("-cl-fast-relaxed-math")},
        {"correctly_rounded_sqrt",
         options.has_opencl_option("-cl-fp32-correctly-rounded-divide-sqrt")},
        {"wavefrontsize64", !id_.has_wave32},
    };
    std::vector<std::string> paths{library(processor_library()), library("oclc_abi_version_500")};
    for (const auto& [name, on] : switches) {
      paths.push_back(library("oclc_" + name + (on ? "_on" : "_off")));
    }
    for (const std::string& path : paths) {
      if (!process::first_existing({path}).empty()) {
        compilation.link(path);
      }
    }
  }

  std::string link_code_object(const std::string& object) const {
    const process::ScratchFolder scratch;
    base::write_file(scratch / "program.o", object);
    const process::Outcome outcome =
        process::run_program({linker_, "-shared", "--no-undefined", scratch / "program.o", "-o",
                              scratch / "program.hsaco"},
                             std::chrono::seconds{settings_.timeout_seconds});
    if (!outcome.succeeded()) {
      throw base::kernel_failure(outcome.failure_text("ld.lld"));
    }
    return base::read_file(scratch / "program.hsaco");
  }

  std::string text_;
  TargetId id_;
  ToolSettings settings_;
  std::string folder_ = find_device_libraries(processor_library());
  std::string linker_ =
      process::find_program("ld.lld", {process::shipped_path("bin"), CLPC_LLVM_PROGRAMS});
};

}  // namespace

/// The argument is a target ID, such as "gfx1030" or "gfx906:xnack-".
Targets make_amd(const std::string& argument, const ToolSettings& settings) {
  return {std::make_shared<Amd>(argument, settings)};
}

}  // namespace clpc::compiler
