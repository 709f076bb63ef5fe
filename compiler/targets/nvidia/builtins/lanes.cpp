#include "compiler/targets/nvidia/builtins/lanes.hpp"

namespace clpc::compiler::nvidia {

using llvm::Value;

std::optional<Collective> Collective::named(llvm::StringRef name, Body& body) {
  namespace intrinsic = llvm::Intrinsic;
  llvm::Type* type = body.type();
  if (name == "any" || name == "all") {
    Value* holds = body.builder.CreateZExt(body.builder.CreateIsNotNull(body[0]), type);
    return Collective{Kind::reduction, holds, body.builder.getInt32(name == "all" ? 1 : 0),
                      name == "all" ? intrinsic::umin : intrinsic::umax};
  }
  const auto [form, operation] = name.rsplit('_');
  if (!llvm::is_contained({"reduce", "scan_inclusive", "scan_exclusive"}, form) ||
      !llvm::is_contained({"add", "min", "max"}, operation)) {
    return std::nullopt;
  }
  const Kind kind = form == "reduce"           ? Kind::reduction
                    : form == "scan_inclusive" ? Kind::inclusive_scan
                                               : Kind::exclusive_scan;
  if (operation == "add") {
    return Collective{kind, body[0], llvm::Constant::getNullValue(type), intrinsic::not_intrinsic};
  }
  const bool is_min = operation == "min";
  if (type->isFloatingPointTy()) {
    return Collective{kind, body[0], llvm::ConstantFP::getInfinity(type, !is_min),
                      is_min ? intrinsic::minnum : intrinsic::maxnum};
  }
  const intrinsic::ID if_signed = is_min ? intrinsic::smin : intrinsic::smax;
  const intrinsic::ID if_unsigned = is_min ? intrinsic::umin : intrinsic::umax;
  const intrinsic::ID chosen = body.parameters[0].is_signed ? if_signed : if_unsigned;
  return Collective{kind, body[0], llvm::ConstantExpr::getIntrinsicIdentity(chosen, type), chosen};
}

Value* Collective::join(llvm::IRBuilder<>& builder, Value* first, Value* second) const {
  if (operation != llvm::Intrinsic::not_intrinsic) {
    return builder.CreateBinaryIntrinsic(operation, first, second);
  }
  return first->getType()->isIntegerTy() ? builder.CreateAdd(first, second)
                                         : builder.CreateFAdd(first, second);
}

Lanes::Lanes(Body& body, Value* its_width) : width{its_width}, body_{body}, builder_{body.builder} {
  const auto read = [&](const std::string& name) {
    return body.call(builder_.getInt32Ty(), "llvm.nvvm.read.ptx.sreg." + name);
  };
  Value* item = builder_.getInt32(0);
  Value* items = builder_.getInt32(1);
  for (const std::string axis : {"z", "y", "x"}) {
    Value* side = read("ntid." + axis);
    item = builder_.CreateMul(item, side);
    item = builder_.CreateAdd(item, read("tid." + axis));
    items = builder_.CreateMul(items, side);
  }
  id = builder_.CreateURem(item, width);
  index = builder_.CreateUDiv(item, width);
  Value* first = builder_.CreateSub(item, id);
  size = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, width,
                                        builder_.CreateSub(items, first));
  Value* last_index = builder_.CreateUDiv(builder_.CreateSub(items, builder_.getInt32(1)), width);
  count = builder_.CreateAdd(last_index, builder_.getInt32(1));
  first_lane_ = builder_.CreateAnd(first, warp_size - 1);
}

Value* Lanes::members() const {
  Value* absent = builder_.CreateSub(builder_.getInt32(warp_size), size);
  return builder_.CreateShl(builder_.CreateLShr(builder_.getInt32(UINT32_MAX), absent),
                            first_lane_);
}

Value* Lanes::present() const {
  Value* active = body_.call(builder_.getInt32Ty(), "llvm.nvvm.activemask");
  return builder_.CreateAnd(active, members());
}

Value* Lanes::fetch(Value* value, Value* from, Value* mask) const {
  // The hardware exchanges 32 bits at a time.
  const unsigned bits = value->getType()->getPrimitiveSizeInBits();
  const unsigned words = llvm::divideCeil(bits, 32);
  llvm::Type* padded = builder_.getIntNTy(32 * words);
  llvm::Type* as_words = llvm::FixedVectorType::get(builder_.getInt32Ty(), words);
  Value* own = builder_.CreateBitCast(
      builder_.CreateZExt(builder_.CreateBitCast(value, builder_.getIntNTy(bits)), padded),
      as_words);
  Value* lane = builder_.CreateAdd(first_lane_, from);
  Value* other = for_each_element(builder_, as_words, {own}, [&](const Values& word, unsigned) {
    return body_.call(builder_.getInt32Ty(), "llvm.nvvm.shfl.sync.idx.i32",
                      {mask, word[0], lane, builder_.getInt32(warp_size - 1)});
  });
  return builder_.CreateBitCast(
      builder_.CreateTrunc(builder_.CreateBitCast(other, padded), builder_.getIntNTy(bits)),
      value->getType());
}

Value* Lanes::inclusive_scan(const Collective& collective) const {
  Value* value = collective.operand;
  for (unsigned distance = 1; distance < warp_size; distance *= 2) {
    Value* mask = members();
    Value* earlier = fetch(value, builder_.CreateSub(id, builder_.getInt32(distance)), mask);
    Value* joined = collective.join(builder_, earlier, value);
    value = builder_.CreateSelect(builder_.CreateICmpUGE(id, builder_.getInt32(distance)), joined,
                                  value);
  }
  return value;
}

Value* Lanes::exclusive_scan(const Collective& collective, Value* inclusive) const {
  Value* mask = members();
  Value* earlier = fetch(inclusive, builder_.CreateSub(id, builder_.getInt32(1)), mask);
  return builder_.CreateSelect(builder_.CreateIsNull(id), collective.identity, earlier);
}

}  // namespace clpc::compiler::nvidia
