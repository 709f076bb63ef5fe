#include "compiler/targets/spirv/builtins/call.hpp"

namespace clpc::compiler::spirv {

std::optional<std::uint64_t> Call::constant(unsigned index) const {
  const auto* number = llvm::dyn_cast<llvm::ConstantInt>(instruction.getArgOperand(index));
  return number != nullptr ? std::optional{number->getZExtValue()} : std::nullopt;
}

llvm::Type* Call::element_of(unsigned index) const {
  if (index >= parameters.size() || parameters[index].bits == 0) {
    return nullptr;
  }
  const ParameterType& parameter = parameters[index];
  llvm::LLVMContext& context = builder.context.llvm;
  llvm::Type* scalar = !parameter.is_float    ? builder.integer_type(parameter.bits)
                       : parameter.bits == 16 ? llvm::Type::getHalfTy(context)
                       : parameter.bits == 32 ? llvm::Type::getFloatTy(context)
                                              : llvm::Type::getDoubleTy(context);
  return parameter.width > 1 ? llvm::FixedVectorType::get(scalar, parameter.width) : scalar;
}

Words Call::operands(Words first) const {
  for (unsigned i = 0; i < size(); ++i) {
    first.push_back(operand(i));
  }
  return first;
}

Value Call::opencl(std::string_view instruction_name, const Words& operands) const {
  const std::optional<std::uint32_t> number = opencl_instruction(instruction_name);
  if (!number) {
    throw Untranslatable{"'" + name + "'"};
  }
  Words whole{builder.module.opencl_set(), *number};
  llvm::append_range(whole, operands);
  return builder.emit(Op::OpExtInst, type, whole);
}

Value translate_builtin(Builder& builder, const llvm::CallInst& instruction) {
  Call call{builder, instruction};
  try {
    for (Translation* family :
         {translate_intrinsic, translate_work_item, translate_relation, translate_conversion,
          translate_vector_access, translate_maths, translate_image, translate_barrier,
          translate_atomic, translate_group, translate_object, translate_enqueue}) {
      if (const std::optional<Value> result = family(call)) {
        return *result;
      }
    }
  } catch (const Untranslatable& fault) {
    throw fault.needed_minor != 0 ? Untranslatable{"'" + call.name + "'", fault.needed_minor}
                                  : fault;
  }
  throw Untranslatable{"'" + call.name + "'"};
}

}  // namespace clpc::compiler::spirv
