// Each warp combines its own values, and the warps' totals meet in local memory.
#include "compiler/targets/nvidia/builtins/builtins.hpp"
#include "compiler/targets/nvidia/builtins/lanes.hpp"

namespace clpc::compiler::nvidia {
namespace {

using llvm::Value;

/// One for each warp of the largest work-group, and shared by all calls.
Value* total_of_warp(llvm::IRBuilder<>& builder, Value* warp) {
  constexpr unsigned most_warps = 32;
  constexpr unsigned local_space = 3;
  constexpr const char* name = "__clpc_warp_totals";
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  llvm::Type* type = llvm::ArrayType::get(builder.getInt64Ty(), most_warps);
  Value* totals = module.getOrInsertGlobal(name, type, [&] {
    return new llvm::GlobalVariable{module,
                                    type,
                                    false,
                                    llvm::GlobalValue::InternalLinkage,
                                    llvm::UndefValue::get(type),
                                    name,
                                    nullptr,
                                    llvm::GlobalValue::NotThreadLocal,
                                    local_space};
  });
  return builder.CreateGEP(builder.getInt64Ty(), totals, warp);
}

void meet(Body& body) {
  body.call(body.builder.getVoidTy(), "llvm.nvvm.barrier.cta.sync.aligned.all",
            body.builder.getInt32(0));
}

Value* broadcast_in_work_group(Body& body) {
  llvm::IRBuilder<>& builder = body.builder;
  Value* is_source = builder.getTrue();
  for (unsigned i = 1; i < body.size(); ++i) {
    Value* own =
        body.call(builder.getInt32Ty(), std::string{"llvm.nvvm.read.ptx.sreg.tid."} + "xyz"[i - 1]);
    is_source = builder.CreateAnd(
        is_source, builder.CreateICmpEQ(builder.CreateZExt(own, body[i]->getType()), body[i]));
  }
  Value* place = total_of_warp(builder, builder.getInt32(0));
  body.when(is_source, [&] { builder.CreateStore(body[0], place); });
  meet(body);
  Value* result = builder.CreateLoad(body.type(), place);
  meet(body);
  return result;
}

Value* combine_in_work_group(Body& body, const Collective& collective) {
  using Kind = Collective::Kind;
  llvm::IRBuilder<>& builder = body.builder;
  const Lanes warp{body, builder.getInt32(warp_size)};
  Value* inclusive = warp.inclusive_scan(collective);
  Value* own = collective.kind == Kind::exclusive_scan ? warp.exclusive_scan(collective, inclusive)
                                                       : inclusive;
  body.when(builder.CreateICmpEQ(builder.CreateAdd(warp.id, builder.getInt32(1)), warp.size),
            [&] { builder.CreateStore(inclusive, total_of_warp(builder, warp.index)); });
  meet(body);
  const bool reduces = collective.kind == Kind::reduction;
  Value* warps = body.fold(
      reduces ? warp.count : warp.index, collective.identity, [&](Value* so_far, Value* index) {
        return collective.join(builder, so_far,
                               builder.CreateLoad(body.type(), total_of_warp(builder, index)));
      });
  meet(body);  // Before the next call writes the totals.
  return reduces ? warps : collective.join(builder, warps, own);
}

Value* define_work_group_function(Body& body) {
  llvm::StringRef name = body.name;
  if (!name.consume_front("work_group_")) {
    return nullptr;
  }
  if (name == "broadcast") {
    return broadcast_in_work_group(body);
  }
  const std::optional<Collective> collective = Collective::named(name, body);
  return collective ? combine_in_work_group(body, *collective) : nullptr;
}

}  // namespace

void define_work_groups(llvm::Module& module) {
  define_functions(module, define_work_group_function);
}

}  // namespace clpc::compiler::nvidia
