#include "compiler/targets/spirv/values/builder.hpp"

#include <llvm/IR/Function.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

#include <llvm/Analysis/ConstantFolding.h>

#include "compiler/targets/spirv/values/operations.hpp"

namespace clpc::compiler::spirv {

Id function_id(Context& context, const llvm::Function& function) {
  Id& id = context.globals[&function];
  if (id == 0) {
    id = context.module.new_id();
  }
  return id;
}

Id Builder::type_of(llvm::Type* type, llvm::Type* pointee) {
  return pointee != nullptr
             ? context.types.pointer(pointee, storage_of(type->getPointerAddressSpace()))
             : context.types.of(type);
}

Value Builder::emit(Op opcode, llvm::Type* type, const Words& operands, llvm::Type* pointee) {
  const Id type_id = type_of(type, pointee);
  Words whole = code_ != nullptr ? Words{type_id, module.new_id()} : Words{word(opcode)};
  llvm::append_range(whole, operands);
  if (code_ == nullptr) {
    return {module.declare(Op::OpSpecConstantOp, type_id, whole), type, pointee};
  }
  module.add(*code_, opcode, whole);
  return {whole[1], type, pointee};
}

Value Builder::pointing_to(const Value& value, llvm::Type* pointee) {
  if (!value.type->isPointerTy() || value.pointee == pointee ||
      type_of(value.type, value.pointee) == type_of(value.type, pointee)) {
    return value;
  }
  return emit(Op::OpBitcast, value.type, {value.id}, pointee);
}

Value Builder::value_of(const llvm::Value* source) {
  if (const auto known = values_.find(source); known != values_.end()) {
    return known->second;
  }
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(source)) {
    return address_of(*variable);
  }
  if (llvm::isa<llvm::GlobalValue, llvm::BlockAddress>(source)) {
    throw Untranslatable{"the address of a function or a label"};
  }
  // Clang spells `as_char4(5)` with a vector of one component, which SPIR-V lacks.
  if (const auto* cast = llvm::dyn_cast<llvm::ConstantExpr>(source);
      cast != nullptr && cast->getOpcode() == llvm::Instruction::BitCast) {
    source = llvm::ConstantFoldConstant(cast, context.layout);
  }
  // These are written where they are used, since a cast that is never used would still make the
  // module need generic pointers.
  if (llvm::isa<llvm::ConstantExpr, llvm::AddrSpaceCastInst>(source)) {
    return write_operation(*this, *llvm::cast<llvm::Operator>(source));
  }
  const auto* constant = llvm::dyn_cast<llvm::Constant>(source);
  if (constant == nullptr) {
    throw Untranslatable{"inline assembly"};
  }
  return {write_constant(*constant), source->getType()};
}

Id Builder::write_constant(const llvm::Constant& constant) {
  llvm::Type* type = constant.getType();
  const Id type_id = context.types.of(type);
  // Not every driver takes an undefined part in an initialiser.
  if (llvm::isa<llvm::UndefValue>(constant) && code_ != nullptr) {
    return module.declare(Op::OpUndef, type_id);
  }
  const bool is_zero = llvm::isa<llvm::UndefValue>(constant) || constant.isNullValue();
  if (type->isIntegerTy(1)) {
    return module.declare(is_zero ? Op::OpConstantFalse : Op::OpConstantTrue, type_id);
  }
  if (type->isIntegerTy() || type->isFloatingPointTy()) {
    const std::uint64_t bits =
        is_zero ? 0
        : type->isIntegerTy()
            ? constant.getUniqueInteger().getZExtValue()
            : llvm::cast<llvm::ConstantFP>(constant).getValue().bitcastToAPInt().getZExtValue();
    return module.declare(
        Op::OpConstant, type_id,
        type->getScalarSizeInBits() > 32 ? Words{word(bits), word(bits >> 32)} : Words{word(bits)});
  }
  return is_zero ? module.declare(Op::OpConstantNull, type_id) : write_aggregate(constant);
}

Id Builder::write_aggregate(const llvm::Constant& constant) {
  // Its parts must be constants too, even inside a function.
  Builder parts{context, owner_, nullptr};
  llvm::Type* type = constant.getType();
  Words operands;
  if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    for (const Member& member : context.types.members_of(record)) {
      operands.push_back(parts.plain(member.index ? constant.getAggregateElement(*member.index)
                                                  : llvm::Constant::getNullValue(member.type)));
    }
  } else {
    const std::uint64_t count = type->isArrayTy() ? type->getArrayNumElements() : width_of(type);
    for (unsigned i = 0; i < count; ++i) {
      operands.push_back(parts.plain(constant.getAggregateElement(i)));
    }
  }
  return module.declare(Op::OpConstantComposite, context.types.of(type), operands);
}

Value Builder::address_of(const llvm::GlobalVariable& variable) {
  const unsigned space = variable.getAddressSpace();
  if (space == private_space || space == generic_space || !variable.hasInitializer()) {
    throw Untranslatable{"the variable '" + variable.getName().str() + "'"};
  }
  llvm::Type* pointee = variable.getValueType();
  if (!context.globals.contains(&variable)) {
    const Id id = context.globals[&variable] = module.new_id();
    Words operands{type_of(variable.getType(), pointee), id, word(storage_of(space))};
    if (space != local_space) {
      operands.push_back(Builder{context, id, nullptr}.plain(variable.getInitializer()));
    }
    module.add(module.globals, Op::OpVariable, operands);
    // PoCL finds a kernel's local variables by their names.
    module.name(id, variable.getName());
    module.decorate(id, spv::Decoration::Alignment,
                    {word(context.layout.getPreferredAlign(&variable).value())});
    if (space == constant_space) {
      module.decorate(id, spv::Decoration::Constant);
    } else if (space == global_space) {
      module.need("__opencl_c_program_scope_global_variables");
    }
  }
  return {refer_to(context.globals[&variable]), variable.getType(), pointee};
}

Id Builder::refer_to(Id global) {
  context.references[owner_].insert(global);
  return global;
}

Id Builder::number(llvm::Type* type, std::int64_t value) {
  return write_constant(type->isFPOrFPVectorTy()
                            ? *llvm::ConstantFP::get(type, static_cast<double>(value))
                            : *llvm::ConstantInt::get(type, value, true, true));
}

Value Builder::splat(const Value& value, llvm::Type* shape) {
  if (!shape->isVectorTy() || !(value.type->isIntegerTy() || value.type->isFloatingPointTy())) {
    return value;
  }
  return emit(Op::OpCompositeConstruct, shaped_like(shape, value.type),
              Words(width_of(shape), value.id));
}

Value Builder::from_bool(const Value& condition, llvm::Type* type, std::int64_t if_true) {
  return emit(Op::OpSelect, type, {condition.id, number(type, if_true), number(type, 0)});
}

Value Builder::to_bool(const Value& value) {
  return emit(Op::OpINotEqual, shaped_like(value.type, integer_type(1)),
              {value.id, number(value.type, 0)});
}

}  // namespace clpc::compiler::spirv
