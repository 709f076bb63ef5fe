#include "compiler/targets/nvidia/translation.hpp"

#include <llvm/ADT/StringExtras.h>

#include "base/text.hpp"
#include "compiler/backend/gpu/images.hpp"
#include "compiler/backend/integer_builtins.hpp"
#include "compiler/backend/ir_steps.hpp"
#include "compiler/targets/nvidia/builtins/builtins.hpp"
#include "compiler/targets/nvidia/initialisers.hpp"
#include "compiler/targets/nvidia/inline_ptx.hpp"
#include "compiler/targets/nvidia/optimisation.hpp"
#include "compiler/targets/nvidia/private_memory.hpp"
#include "compiler/targets/nvidia/shared_ptx.hpp"
#include "compiler/targets/nvidia/tables.hpp"
#include "interface/encoding.hpp"

namespace clpc::compiler::nvidia {
namespace {

/// Kernels may have more than 4 KiB of arguments only from PTX 8.1 on.
unsigned ptx_version(const Job& job, const Architecture& architecture) {
  constexpr std::uint64_t old_limit = 4096;
  constexpr unsigned first_without_limit = 81;
  for (const Signature& kernel : read_interface(job.variant).kernels) {
    std::uint64_t size = 0;
    for (const Parameter& parameter : kernel.parameters) {
      const bool is_value = parameter.kind == ParameterKind::value;
      size = is_value ? llvm::alignTo(size, parameter.type->alignment) + parameter.type->size
                      : llvm::alignTo(size, 8) + 8;
    }
    if (size > old_limit) {
      return std::max(architecture.ptx_version, first_without_limit);
    }
  }
  return architecture.ptx_version;
}

/// The instructions that exchange values within a warp need PTX 6.2.
unsigned ptx_version_for_warps(const llvm::Module& module) {
  const bool uses_them = llvm::any_of(module, [](const llvm::Function& each) {
    const llvm::StringRef name = each.getName();
    return name.starts_with("llvm.nvvm.shfl.sync") || name == "llvm.nvvm.bar.warp.sync";
  });
  return uses_them ? 62 : 0;
}

/// PTX has only ASCII, and ptxas takes these words for its own.
bool is_ptx_name(llvm::StringRef name) {
  return llvm::isASCII(name) && !base::has_word("$ _ A7 WARP_SZ function_name inlined_at", name);
}

/// Programs ask for a kernel by its name. Nothing outside sees the other names.
void fit_names_to_ptx(gpu::Compilation& compilation) {
  for (llvm::GlobalObject& object : compilation.module().global_objects()) {
    if (is_ptx_name(object.getName())) {
      continue;
    }
    const auto* function = llvm::dyn_cast<llvm::Function>(&object);
    if (function != nullptr && is_kernel(*function)) {
      compilation.refuse(*function,
                         "the kernel name '" + object.getName().str() + "', which " +
                             (llvm::isASCII(object.getName()) ? "PTX reserves," : "is not ASCII,"));
    } else {
      object.setName("renamed");
    }
  }
}

/// Clang leaves this out. The driver reads it for CL_KERNEL_COMPILE_WORK_GROUP_SIZE.
void require_work_group_sizes(llvm::Module& module) {
  for (llvm::Function& function : module) {
    const llvm::MDNode* size = function.getMetadata("reqd_work_group_size");
    if (size != nullptr && is_kernel(function)) {
      std::vector<std::string> sides;
      for (const llvm::MDOperand& side : size->operands()) {
        sides.push_back(
            std::to_string(llvm::mdconst::extract<llvm::ConstantInt>(side)->getZExtValue()));
      }
      function.addFnAttr("nvvm.reqntid", base::join(sides, ","));
    }
  }
}

/// A work-group has 65,536 registers in all. `.maxntid` would say so too, but would forbid launches
/// with more work-items than were declared.
void leave_room_for_declared_sizes(llvm::Module& module, const Job& job) {
  constexpr std::string_view users_option = "-cl-nv-maxrregcount=";
  std::size_t users_limit = 255;
  for (const std::string& option : job.input.options.vendor_options) {
    if (option.starts_with(users_option)) {
      users_limit = std::stoul(option.substr(users_option.size()));
    }
  }
  for (const bundle::Kernel& kernel : job.variant.kernels) {
    const std::size_t items = gpu::largest_declared_size(kernel);
    llvm::Function* function = module.getFunction(kernel.name);
    if (items > 256 && function != nullptr) {
      // Warps are dealt out four at a time, and registers eight at a time.
      const std::size_t registers = llvm::alignDown(65536 / llvm::alignTo(items, 128), 8);
      function->addFnAttr("nvvm.maxnreg", std::to_string(std::min(registers, users_limit)));
    }
  }
}

/// As the driver does: OpenCL allows 2.5 units in the last place for division, and 3 for sqrt.
void choose_precision(gpu::Compilation& compilation, const SourceOptions& options) {
  const bool exact = options.has_opencl_option("-cl-fp32-correctly-rounded-divide-sqrt");
  if (exact || !compilation.relaxes_maths()) {
    set_llvm_option("nvptx-prec-divf32", exact ? "2" : "1");
  }
  set_llvm_option("nvptx-prec-sqrtf32", exact ? "1" : "0");
  // libdevice asks for this.
  compilation.module().setModuleFlag(llvm::Module::Override, "nvvm-reflect-ftz",
                                     compilation.flushes_subnormals() ? 1U : 0U);
}

std::string generate_ptx(gpu::Compilation& compilation, const Job& job,
                         const Architecture& architecture, const Toolkit& toolkit) {
  llvm::Module& module = compilation.module();
  fit_names_to_ptx(compilation);
  pad_vectors_in_initialisers(module);
  const ImageParameters images = translate_images(compilation);
  require_work_group_sizes(module);
  leave_room_for_declared_sizes(module, job);
  translate_printf(compilation);
  define_work_groups(module);
  define_sub_groups(compilation);
  define_arithmetic(compilation, !toolkit.libdevice.empty());
  define_atomics(module);
  define_work_items(module);
  define_fences(module);
  compilation.link(toolkit.libclc);
  define_work_items(module);  // libclc calls them too.
  if (!toolkit.libdevice.empty()) {
    compilation.link(toolkit.libdevice);
  }
  compilation.refuse_undefined({"printf", "vprintf", "__nvvm_reflect"});
  choose_precision(compilation, job.input.options);
  const unsigned version = std::max(ptx_version(job, architecture), ptx_version_for_warps(module));
  compilation.set_processor({architecture.name(), "+ptx" + std::to_string(version)});
  const std::string ptx = compilation.finish(llvm::CodeGenFileType::AssemblyFile, optimise);
  return with_private_memory_named(with_tables_read_by_register(declare_images(ptx, images)));
}

}  // namespace

void define_arithmetic(gpu::Compilation& compilation, bool has_libdevice) {
  llvm::Module& module = compilation.module();
  translate_clang_maths(compilation);
  expand_integer_builtins(module);
  define_halves(module);
  define_formulas(module);
  define_maths(compilation, has_libdevice);
  define_conversions(module);
}

Ptx translate(const Job& job, const Architecture& architecture, const Toolkit& toolkit,
              std::ostream& log) {
  std::string ptx = earlier_targets_ptx(job, architecture);
  if (ptx.empty()) {
    gpu::Compilation compilation{
        job, "nvidia:" + architecture.name(), {architecture.name(), "", true}, log};
    if (!can_share_ptx(compilation.module(), architecture)) {
      const bool has_asm = has_inline_ptx(compilation.module());
      return {generate_ptx(compilation, job, architecture, toolkit), has_asm};
    }
    ptx = std::string{shared_mark} + generate_ptx(compilation, job, shared_architecture(), toolkit);
  }
  return {with_heading(std::move(ptx), architecture, ptx_version(job, architecture)), false};
}

}  // namespace clpc::compiler::nvidia
