#include "compiler/targets/spirv/builtins/builtins.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <spirv/unified1/OpenCL.std.h>

#include "compiler/targets/spirv/builtins/call.hpp"

namespace clpc::compiler::spirv {
namespace {

using llvm::Value;

/// These test the components' highest bits, and the back end gives the integers to OpAny.
Value* translate_any_or_all(Call& call) {
  if (call.name != "any" && call.name != "all") {
    return nullptr;
  }
  llvm::IRBuilder<>& builder = call.builder;
  const unsigned width = call.first_type.width;
  Value* bits = width == 1 ? call[0] : builder.CreateExtractElement(call[0], builder.getInt32(0));
  for (unsigned i = 1; i < width; ++i) {
    Value* next = builder.CreateExtractElement(call[0], builder.getInt32(i));
    bits = call.name == "any" ? builder.CreateOr(bits, next) : builder.CreateAnd(bits, next);
  }
  return builder.CreateZExt(builder.CreateIsNeg(bits), call.type());
}

/// The back end looks only at the lowest bit of a constant predicate.
Value* translate_vote(Call& call) {
  llvm::StringRef name = call.name;
  const bool whole_group = name.consume_front("work_group_");
  if ((!whole_group && !name.consume_front("sub_group_")) || (name != "any" && name != "all")) {
    return nullptr;
  }
  llvm::IRBuilder<>& builder = call.builder;
  const spv::Scope scope = whole_group ? spv::Scope::Workgroup : spv::Scope::Subgroup;
  const Placeholder vote{.opcode = name == "any" ? Op::OpGroupAny : Op::OpGroupAll,
                         .capability = spv::Capability::Groups};
  return builder.CreateZExt(
      call.emit(vote, builder.getInt1Ty(),
                {builder.getInt32(word(scope)), builder.CreateIsNotNull(call[0])}),
      call.type());
}

/// The same fault in the extensions' functions, which are otherwise left to the back end.
Value* translate_predicate(Call& call) {
  if (!call.name.starts_with("sub_group_") ||
      !(call.name.contains("_logical_") || call.name.ends_with("uniform_any") ||
        call.name.ends_with("uniform_all") || call.name == "sub_group_ballot")) {
    return nullptr;
  }
  llvm::SmallVector<Value*> arguments = call.arguments();
  arguments[0] = call.builder.CreateZExt(call.builder.CreateIsNotNull(call[0]), call[0]->getType());
  return call.builder.CreateCall(&call.function(), arguments);
}

/// SPIR-V counts formats from 0, and OpenCL C from CLK_R and CLK_SNORM_INT8.
Value* translate_image_format(Call& call) {
  const bool is_order = call.name == "get_image_channel_order";
  if (!is_order && call.name != "get_image_channel_data_type") {
    return nullptr;
  }
  Value* index = call.emit({is_order ? Op::OpImageQueryOrder : Op::OpImageQueryFormat}, call.type(),
                           {call[0]});
  return call.builder.CreateAdd(index, call.builder.getInt32(is_order ? 0x10B0 : 0x10D0));
}

/// The fourth component must be 0, and the back end leaves it undefined.
Value* translate_volume_size(Call& call) {
  if (call.name != "get_image_dim" || number_type(call.type()).width != 4) {
    return nullptr;
  }
  llvm::Type* type = llvm::FixedVectorType::get(call.builder.getInt32Ty(), 3);
  Value* size = call.emit({Op::OpImageQuerySizeLod}, type, {call[0], call.builder.getInt32(0)});
  return call.builder.CreateShuffleVector(size, llvm::Constant::getNullValue(type), {0, 1, 2, 3});
}

/// The back end leaves a vector's one exponent a scalar.
Value* translate_ldexp(Call& call) {
  if (call.name != "ldexp" || call.first_type.width == 1 || call[1]->getType()->isVectorTy()) {
    return nullptr;
  }
  return call.emit({Op::OpExtInst, OpenCLLIB::Ldexp}, call.type(),
                   {call[0], call.builder.CreateVectorSplat(call.first_type.width, call[1])});
}

/// The back end lacks `read_imageh`, so the pixel is read as floats.
Value* translate_half_pixel(Call& call) {
  if (call.name != "read_imageh") {
    return nullptr;
  }
  llvm::Function& function = call.function();
  std::string name = function.getName().str();
  name.replace(name.find(call.name), call.name.size(), "read_imagef");
  llvm::FunctionType* type =
      llvm::FunctionType::get(call.type()->getWithNewType(call.builder.getFloatTy()),
                              function.getFunctionType()->params(), false);
  llvm::CallInst* pixel = call.builder.CreateCall(
      function.getParent()->getOrInsertFunction(name, type), call.arguments());
  return call.builder.CreateFPTrunc(pixel, call.type());
}

/// The back end does not know the names that Clang gives these.
Value* translate_address_space_query(Call& call) {
  constexpr std::pair<const char*, spv::StorageClass> casts[] = {
      {"__to_global", spv::StorageClass::CrossWorkgroup},
      {"__to_local", spv::StorageClass::Workgroup},
      {"__to_private", spv::StorageClass::Function}};
  for (const auto& [name, storage] : casts) {
    if (call.name == name) {
      return call.emit({.opcode = Op::OpGenericCastToPtrExplicit, .literals = {word(storage)}},
                       call.type(), {call[0]});
    }
  }
  if (call.name != "get_fence") {
    return nullptr;
  }
  Value* semantics =
      call.emit({.opcode = Op::OpGenericPtrMemSemantics, .pointee = NumberType{false, 8}},
                call.type(), {call[0]});
  return call.builder.CreateLShr(semantics, word(spv::MemorySemanticsShift::WorkgroupMemory));
}

constexpr Translation* translations[] = {
    translate_any_or_all,
    translate_atomic,
    translate_barrier,
    translate_conversion,
    translate_group_copy,
    translate_image_format,
    translate_ldexp,
    translate_vector_access,
    translate_predicate,
    translate_vote,
    translate_volume_size,
    translate_half_pixel,
    translate_address_space_query,
};

Value* translate(llvm::CallInst& instruction, Placeholders& placeholders) {
  Call call{instruction, placeholders};
  // The back end would split it, and no driver could then tell that it may be fused.
  if (instruction.getIntrinsicID() == llvm::Intrinsic::fmuladd) {
    return call.emit({Op::OpExtInst, OpenCLLIB::Mad}, call.type(), {call[0], call[1], call[2]});
  }
  for (Translation* translation : translations) {
    if (Value* replacement = translation(call)) {
      return replacement;
    }
  }
  return nullptr;
}

}  // namespace

void translate_builtins(llvm::Module& module, Placeholders& placeholders) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(instructions(function))) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call == nullptr || call->getCalledFunction() == nullptr ||
          !call->getCalledFunction()->isDeclaration()) {
        continue;
      }
      if (Value* replacement = translate(*call, placeholders)) {
        call->replaceAllUsesWith(replacement);
        call->eraseFromParent();
      }
    }
  }
}

}  // namespace clpc::compiler::spirv
