#include "compiler/targets/spirv/values/operations.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

namespace clpc::compiler::spirv {
namespace {

using llvm::CmpInst;
using llvm::Instruction;
using llvm::Operator;

struct Rule {
  /// LLVM's opcode, or its predicate.
  unsigned key;
  Op opcode;
  /// SPIR-V's booleans are no numbers, and have instructions of their own.
  Op on_booleans = Op::OpNop;
};

/// Those that take LLVM's operands as they are.
constexpr Rule direct_rules[] = {
    {Instruction::Add, Op::OpIAdd, Op::OpLogicalNotEqual},
    {Instruction::Sub, Op::OpISub, Op::OpLogicalNotEqual},
    {Instruction::Mul, Op::OpIMul, Op::OpLogicalAnd},
    {Instruction::UDiv, Op::OpUDiv},
    {Instruction::SDiv, Op::OpSDiv},
    {Instruction::URem, Op::OpUMod},
    {Instruction::SRem, Op::OpSRem},
    {Instruction::Shl, Op::OpShiftLeftLogical},
    {Instruction::LShr, Op::OpShiftRightLogical},
    {Instruction::AShr, Op::OpShiftRightArithmetic},
    {Instruction::And, Op::OpBitwiseAnd, Op::OpLogicalAnd},
    {Instruction::Or, Op::OpBitwiseOr, Op::OpLogicalOr},
    {Instruction::Xor, Op::OpBitwiseXor, Op::OpLogicalNotEqual},
    {Instruction::FNeg, Op::OpFNegate},
    {Instruction::FAdd, Op::OpFAdd},
    {Instruction::FSub, Op::OpFSub},
    {Instruction::FMul, Op::OpFMul},
    {Instruction::FDiv, Op::OpFDiv},
    {Instruction::FRem, Op::OpFRem},
    {Instruction::Trunc, Op::OpUConvert},
    {Instruction::ZExt, Op::OpUConvert},
    {Instruction::SExt, Op::OpSConvert},
    {Instruction::FPToUI, Op::OpConvertFToU},
    {Instruction::FPToSI, Op::OpConvertFToS},
    {Instruction::UIToFP, Op::OpConvertUToF},
    {Instruction::SIToFP, Op::OpConvertSToF},
    {Instruction::FPTrunc, Op::OpFConvert},
    {Instruction::FPExt, Op::OpFConvert},
    {Instruction::PtrToInt, Op::OpConvertPtrToU},
    {Instruction::IntToPtr, Op::OpConvertUToPtr},
    {Instruction::BitCast, Op::OpBitcast},
};

constexpr Rule comparisons[] = {
    {CmpInst::ICMP_EQ, Op::OpIEqual, Op::OpLogicalEqual},
    {CmpInst::ICMP_NE, Op::OpINotEqual, Op::OpLogicalNotEqual},
    {CmpInst::ICMP_UGT, Op::OpUGreaterThan},
    {CmpInst::ICMP_UGE, Op::OpUGreaterThanEqual},
    {CmpInst::ICMP_ULT, Op::OpULessThan},
    {CmpInst::ICMP_ULE, Op::OpULessThanEqual},
    {CmpInst::ICMP_SGT, Op::OpSGreaterThan},
    {CmpInst::ICMP_SGE, Op::OpSGreaterThanEqual},
    {CmpInst::ICMP_SLT, Op::OpSLessThan},
    {CmpInst::ICMP_SLE, Op::OpSLessThanEqual},
    {CmpInst::FCMP_OEQ, Op::OpFOrdEqual},
    {CmpInst::FCMP_ONE, Op::OpFOrdNotEqual},
    {CmpInst::FCMP_OGT, Op::OpFOrdGreaterThan},
    {CmpInst::FCMP_OGE, Op::OpFOrdGreaterThanEqual},
    {CmpInst::FCMP_OLT, Op::OpFOrdLessThan},
    {CmpInst::FCMP_OLE, Op::OpFOrdLessThanEqual},
    {CmpInst::FCMP_UEQ, Op::OpFUnordEqual},
    {CmpInst::FCMP_UNE, Op::OpFUnordNotEqual},
    {CmpInst::FCMP_UGT, Op::OpFUnordGreaterThan},
    {CmpInst::FCMP_UGE, Op::OpFUnordGreaterThanEqual},
    {CmpInst::FCMP_ULT, Op::OpFUnordLessThan},
    {CmpInst::FCMP_ULE, Op::OpFUnordLessThanEqual},
    {CmpInst::FCMP_ORD, Op::OpOrdered},
    {CmpInst::FCMP_UNO, Op::OpUnordered},
};

bool is_boolean(const llvm::Type* type) {
  return type->isIntOrIntVectorTy(1);
}

[[noreturn]] void refuse_operation(const Operator& operation) {
  throw Untranslatable{std::string{"LLVM's operation '"} +
                       Instruction::getOpcodeName(operation.getOpcode()) + "'"};
}

Op opcode_for(llvm::ArrayRef<Rule> rules, unsigned key, const Operator& operation) {
  const Rule* rule = std::ranges::find(rules, key, &Rule::key);
  const Op opcode = rule == rules.end()                              ? Op::OpNop
                    : is_boolean(operation.getOperand(0)->getType()) ? rule->on_booleans
                                                                     : rule->opcode;
  if (opcode == Op::OpNop) {
    refuse_operation(operation);
  }
  return opcode;
}

/// What a driver's optimiser may assume.
void decorate_assumptions(Module& module, Id result, const Instruction& instruction) {
  using Mode = spv::FPFastMathModeMask;
  if (!instruction.isBinaryOp() || is_boolean(instruction.getType())) {
    return;
  }
  if (llvm::isa<llvm::FPMathOperator>(instruction)) {
    llvm::FastMathFlags flags = instruction.getFastMathFlags();
    // What may be fused is the kernel's execution mode, and no part of `Fast`.
    flags.setAllowContract();
    const std::uint32_t mode = (flags.noNaNs() ? word(Mode::NotNaN) : 0) |
                               (flags.noInfs() ? word(Mode::NotInf) : 0) |
                               (flags.noSignedZeros() ? word(Mode::NSZ) : 0) |
                               (flags.allowReciprocal() ? word(Mode::AllowRecip) : 0) |
                               (flags.isFast() ? word(Mode::Fast) : 0);
    if (mode != 0) {
      module.decorate(result, spv::Decoration::FPFastMathMode, {mode});
    }
  } else if (llvm::isa<llvm::OverflowingBinaryOperator>(instruction) && module.minor() >= 4) {
    // Earlier versions have these only in an extension, which drivers may lack.
    if (instruction.hasNoSignedWrap()) {
      module.decorate(result, spv::Decoration::NoSignedWrap);
    }
    if (instruction.hasNoUnsignedWrap()) {
      module.decorate(result, spv::Decoration::NoUnsignedWrap);
    }
  }
}

Value write_direct(Builder& builder, const Operator& operation) {
  llvm::Type* type = operation.getType();
  const unsigned code = operation.getOpcode();
  const Value first = builder.value_of(operation.getOperand(0));
  if (Instruction::isCast(code) && code != Instruction::BitCast && is_boolean(first.type)) {
    return builder.from_bool(first, type,
                             code == Instruction::SExt || code == Instruction::SIToFP ? -1 : 1);
  }
  if (code == Instruction::Trunc && is_boolean(type)) {
    return builder.to_bool(
        builder.emit(Op::OpBitwiseAnd, first.type, {first.id, builder.number(first.type, 1)}));
  }
  if (Instruction::isCast(code) && is_boolean(type)) {
    refuse_operation(operation);
  }
  Words operands{first.id};
  if (operation.getNumOperands() == 2) {
    operands.push_back(builder.plain(operation.getOperand(1)));
  }
  const Value result = builder.emit(opcode_for(direct_rules, code, operation), type, operands);
  if (const auto* instruction = llvm::dyn_cast<Instruction>(&operation)) {
    decorate_assumptions(builder.module, result.id, *instruction);
  }
  return result;
}

Value write_comparison(Builder& builder, const Operator& operation) {
  Words operands;
  for (const llvm::Value* operand : operation.operands()) {
    const Value value = builder.value_of(operand);
    // Only 1.4 can compare pointers, and then only for equality.
    operands.push_back(value.type->isPointerTy()
                           ? builder.emit(Op::OpConvertPtrToU, builder.size_type(), {value.id}).id
                           : value.id);
  }
  const unsigned predicate = llvm::cast<CmpInst>(operation).getPredicate();
  return builder.emit(opcode_for(comparisons, predicate, operation), operation.getType(), operands);
}

/// The same address, computed on bytes, which is right for any type.
Value write_byte_offset(Builder& builder, const llvm::GEPOperator& step) {
  llvm::Type* size = builder.size_type();
  llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> indexes;
  llvm::APInt fixed{size->getIntegerBitWidth(), 0};
  step.collectOffset(builder.context.layout, fixed.getBitWidth(), indexes, fixed);
  Id offset = builder.number(size, fixed.getSExtValue());
  for (const auto& [source, stride] : indexes) {
    Value index = builder.value_of(source);
    if (index.type != size) {
      index = builder.emit(Op::OpSConvert, size, {index.id});
    }
    const Value bytes =
        builder.emit(Op::OpIMul, size, {index.id, builder.number(size, stride.getSExtValue())});
    offset = builder.emit(Op::OpIAdd, size, {offset, bytes.id}).id;
  }
  return builder.emit(Op::OpPtrAccessChain, step.getType(),
                      {builder.plain(step.getPointerOperand()), offset});
}

Value write_address(Builder& builder, const llvm::GEPOperator& step) {
  llvm::Type* source = step.getSourceElementType();
  if (builder.context.types.is_irregular(source) || step.getNumIndices() == 0) {
    return write_byte_offset(builder, step);
  }
  Words operands{builder.pointing_to(builder.value_of(step.getPointerOperand()), source).id};
  for (const llvm::Value* index : step.indices()) {
    operands.push_back(builder.plain(index));
  }
  return builder.emit(step.isInBounds() ? Op::OpInBoundsPtrAccessChain : Op::OpPtrAccessChain,
                      step.getType(), operands, step.getResultElementType());
}

Value write_address_space_cast(Builder& builder, const llvm::AddrSpaceCastOperator& cast) {
  // Clang spells each null pointer so, even in a language without generic pointers.
  if (llvm::isa<llvm::ConstantPointerNull>(cast.getPointerOperand())) {
    return builder.value_of(llvm::Constant::getNullValue(cast.getType()));
  }
  const unsigned from = cast.getSrcAddressSpace();
  const unsigned to = cast.getDestAddressSpace();
  if ((from != generic_space && to != generic_space) || from == constant_space ||
      to == constant_space) {
    throw Untranslatable{"a cast between these address spaces"};
  }
  const Value pointer = builder.value_of(cast.getPointerOperand());
  return builder.emit(to == generic_space ? Op::OpPtrCastToGeneric : Op::OpGenericCastToPtr,
                      cast.getType(), {pointer.id}, pointer.pointee);
}

/// For `extractelement` and `insertelement`, whose last operand is the index.
Value write_component(Builder& builder, const Operator& operation) {
  const bool inserts = operation.getNumOperands() == 3;
  const Id vector = builder.plain(operation.getOperand(0));
  const Id part = builder.plain(operation.getOperand(1));
  const llvm::Value* index = operation.getOperand(inserts ? 2 : 1);
  const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(index);
  llvm::Type* type = operation.getType();
  if (fixed == nullptr || fixed->uge(width_of(operation.getOperand(0)->getType()))) {
    return inserts
               ? builder.emit(Op::OpVectorInsertDynamic, type, {vector, part, builder.plain(index)})
               : builder.emit(Op::OpVectorExtractDynamic, type, {vector, part});
  }
  const std::uint32_t place = word(fixed->getZExtValue());
  return inserts ? builder.emit(Op::OpCompositeInsert, type, {part, vector, place})
                 : builder.emit(Op::OpCompositeExtract, type, {vector, place});
}

Value with_literals(Builder& builder, Op opcode, const Operator& operation, Words operands,
                    const auto& literals) {
  if (builder.context.types.is_irregular(operation.getOperand(0)->getType())) {
    refuse_operation(operation);
  }
  llvm::append_range(operands, literals);
  return builder.emit(opcode, operation.getType(), operands);
}

}  // namespace

Value write_operation(Builder& builder, const Operator& operation) {
  const auto operand = [&](unsigned index) { return builder.plain(operation.getOperand(index)); };
  switch (operation.getOpcode()) {
    case Instruction::ICmp:
    case Instruction::FCmp:
      return write_comparison(builder, operation);
    case Instruction::GetElementPtr:
      return write_address(builder, llvm::cast<llvm::GEPOperator>(operation));
    case Instruction::AddrSpaceCast:
      return write_address_space_cast(builder, llvm::cast<llvm::AddrSpaceCastOperator>(operation));
    case Instruction::Select: {
      // Before 1.4, each component needs a condition of its own.
      const Value condition =
          builder.splat(builder.value_of(operation.getOperand(0)), operation.getType());
      return builder.emit(Op::OpSelect, operation.getType(),
                          {condition.id, operand(1), operand(2)});
    }
    case Instruction::Freeze:  // `jump-threading` makes these. SPIR-V has no poison to stop.
      return builder.value_of(operation.getOperand(0));
    case Instruction::ExtractElement:
    case Instruction::InsertElement:
      return write_component(builder, operation);
    case Instruction::ShuffleVector:
      return with_literals(builder, Op::OpVectorShuffle, operation, {operand(0), operand(1)},
                           llvm::cast<llvm::ShuffleVectorInst>(operation).getShuffleMask());
    case Instruction::ExtractValue:
      return with_literals(builder, Op::OpCompositeExtract, operation, {operand(0)},
                           llvm::cast<llvm::ExtractValueInst>(operation).getIndices());
    case Instruction::InsertValue:
      return with_literals(builder, Op::OpCompositeInsert, operation, {operand(1), operand(0)},
                           llvm::cast<llvm::InsertValueInst>(operation).getIndices());
    default:
      if (!Instruction::isCast(operation.getOpcode()) &&
          !Instruction::isBinaryOp(operation.getOpcode()) &&
          !Instruction::isUnaryOp(operation.getOpcode())) {
        refuse_operation(operation);
      }
      return write_direct(builder, operation);
  }
}

}  // namespace clpc::compiler::spirv
