#include "compiler/targets/spirv/writer/writer.hpp"

#include <fmt/core.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include <numeric>

#include "compiler/backend/builtin_names.hpp"
#include "compiler/targets/spirv/writer/function.hpp"

namespace clpc::compiler::spirv {
namespace {

using spv::ExecutionMode;

/// What a kernel's parameter points to, by its signature. Null for `void`.
llvm::Type* pointee_type(const Type& type, llvm::LLVMContext& context) {
  if (type.size == 0) {
    return nullptr;
  }
  if (type.kind == TypeKind::vector) {
    return llvm::FixedVectorType::get(pointee_type(*type.element, context), type.count);
  }
  if (type.kind == TypeKind::scalar || type.kind == TypeKind::enumeration) {
    return type.name == "half"     ? llvm::Type::getHalfTy(context)
           : type.name == "float"  ? llvm::Type::getFloatTy(context)
           : type.name == "double" ? llvm::Type::getDoubleTy(context)
                                   : llvm::Type::getIntNTy(context, type.size * 8);
  }
  // Of a struct or an array, a driver needs only the size and the alignment.
  const std::uint64_t unit = std::min<std::uint64_t>(std::gcd(type.alignment, type.size), 64);
  llvm::Type* part = llvm::Type::getIntNTy(context, std::min<std::uint64_t>(unit, 4) * 8);
  if (unit > 4) {
    part = llvm::FixedVectorType::get(part, unit / 4);
  }
  return llvm::StructType::get(context, {llvm::ArrayType::get(part, type.size / unit)}, false);
}

std::vector<llvm::Type*> kernel_pointees(const llvm::Function& kernel, const Interface& interface) {
  const Signature* signature = interface.find(kernel.getName().str());
  std::vector<llvm::Type*> pointees;
  for (const llvm::Argument& argument : kernel.args()) {
    const bool is_declared = signature != nullptr && argument.getType()->isPointerTy() &&
                             argument.getArgNo() < signature->parameters.size();
    pointees.push_back(
        argument.hasByValAttr() ? argument.getParamByValType()
        : is_declared
            ? pointee_type(*signature->parameters.at(argument.getArgNo()).type, kernel.getContext())
            : nullptr);
  }
  return pointees;
}

/// SPIR-V's number for a type in `vec_type_hint`.
std::uint32_t hinted_type(const llvm::MDNode& hint) {
  const llvm::Type* type = llvm::cast<llvm::ValueAsMetadata>(hint.getOperand(0))->getType();
  const unsigned bytes_log = llvm::Log2_32(type->getScalarSizeInBits() / 8);
  return width_of(type) << 16 | (type->isFPOrFPVectorTy() ? 3 + bytes_log : bytes_log);
}

void write_execution_modes(Module& module, Id id, const llvm::Function& kernel,
                           const SourceOptions& options) {
  constexpr std::pair<const char*, ExecutionMode> attributes[] = {
      {"reqd_work_group_size", ExecutionMode::LocalSize},
      {"work_group_size_hint", ExecutionMode::LocalSizeHint},
      {"intel_reqd_sub_group_size", ExecutionMode::SubgroupSize},
  };
  for (const auto& [name, mode] : attributes) {
    if (const llvm::MDNode* values = kernel.getMetadata(name)) {
      Words operands{id, word(mode)};
      for (const llvm::MDOperand& value : values->operands()) {
        operands.push_back(word(llvm::mdconst::extract<llvm::ConstantInt>(value)->getZExtValue()));
      }
      module.add(module.execution_modes, Op::OpExecutionMode, operands);
    }
  }
  if (kernel.hasMetadata("intel_reqd_sub_group_size")) {
    if (module.minor() == 0) {
      Untranslatable fault{"'intel_reqd_sub_group_size'", 1};
      if (const llvm::DISubprogram* place = kernel.getSubprogram()) {
        fault.location = fmt::format("{}:{}:1", place->getFilename().str(), place->getLine());
      }
      throw fault;  // NOLINT(misc-throw-by-value-catch-by-reference)
    }
    module.require(Capability::SubgroupDispatch);
  }
  if (const llvm::MDNode* hint = kernel.getMetadata("vec_type_hint")) {
    module.add(module.execution_modes, Op::OpExecutionMode,
               {id, word(ExecutionMode::VecTypeHint), hinted_type(*hint)});
  }
  if (!options.has_opencl_option("-cl-mad-enable") &&
      !options.has_opencl_option("-cl-unsafe-math-optimizations") &&
      !options.has_opencl_option("-cl-fast-relaxed-math")) {
    module.add(module.execution_modes, Op::OpExecutionMode,
               {id, word(ExecutionMode::ContractionOff)});
  }
}

void collect_references(const Context& context, Id from, std::set<Id>& found) {
  if (const auto next = context.references.find(from);
      found.insert(from).second && next != context.references.end()) {
    for (const Id each : next->second) {
      collect_references(context, each, found);
    }
  }
}

/// It lists the inputs that the kernel reaches, and from 1.4 the other variables too.
void write_entry_point(Context& context, const llvm::Function& kernel,
                       const std::set<Id>& listable) {
  const Id id = function_id(context, kernel);
  std::set<Id> reached;
  collect_references(context, id, reached);
  Words operands = with_text({word(spv::ExecutionModel::Kernel), id}, kernel.getName());
  std::ranges::set_intersection(reached, listable, std::back_inserter(operands));
  context.module.add(context.module.entry_points, Op::OpEntryPoint, operands);
}

}  // namespace

Written write_module(const llvm::Module& program, const Interface& interface,
                     const SourceOptions& options, unsigned minor) {
  Context context{minor, program.getDataLayout(), program.getContext()};
  // First, so that each fence knows whether there are images to order.
  for (const llvm::Function& function : program) {
    for (const llvm::Argument& argument : function.args()) {
      if (function.hasKernelCallingConv() && argument.getType()->isTargetExtTy()) {
        context.types.of(argument.getType());
      }
    }
  }
  for (const llvm::Function& function : program) {
    if (function.hasKernelCallingConv() && !function.isDeclaration()) {
      write_function(context, function, kernel_pointees(function, interface), options.debug);
      write_execution_modes(context.module, function_id(context, function), function, options);
      context.module.name(function_id(context, function), function.getName());
    } else if (!function.isDeclaration()) {
      write_function(context, function, {}, options.debug);
      // Rusticl crashes on a function with no name. A driver could take its symbol for a
      // built-in's.
      const Id id = function_id(context, function);
      context.module.name(id, source_name(function).substr(0, 100) + "." + std::to_string(id));
    }
  }
  std::set<Id> listable;
  for (const auto& [input, id] : context.inputs) {
    listable.insert(id);
  }
  for (const auto& [global, id] : context.globals) {
    if (minor >= 4 && llvm::isa<llvm::GlobalVariable>(global)) {
      listable.insert(id);
    }
  }
  for (const llvm::Function& function : program) {
    if (function.hasKernelCallingConv() && !function.isDeclaration()) {
      write_entry_point(context, function, listable);
    }
  }
  return {context.module.finish(options.language.version), context.module.needs()};
}

}  // namespace clpc::compiler::spirv
