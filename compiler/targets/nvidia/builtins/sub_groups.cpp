// A sub-group is a warp, or under `intel_reqd_sub_group_size` a part of one.
#include <fmt/core.h>

#include "base/text.hpp"
#include "compiler/backend/ir_steps.hpp"
#include "compiler/targets/nvidia/builtins/builtins.hpp"
#include "compiler/targets/nvidia/builtins/fences.hpp"
#include "compiler/targets/nvidia/builtins/lanes.hpp"

namespace clpc::compiler::nvidia {
namespace {

using llvm::Value;

/// Stands for the width until it is known which kernel a call is in.
constexpr const char* width_placeholder = "__clpc_sub_group_width";

constexpr std::pair<const char*, Value * Lanes::*> sub_group_queries[] = {
    {"get_sub_group_local_id", &Lanes::id}, {"get_sub_group_id", &Lanes::index},
    {"get_sub_group_size", &Lanes::size},   {"get_max_sub_group_size", &Lanes::width},
    {"get_num_sub_groups", &Lanes::count},  {"get_enqueued_num_sub_groups", &Lanes::count},
};

/// Null if there is no such function.
Value* shuffle(Body& body, const Lanes& lanes, llvm::StringRef name) {
  llvm::IRBuilder<>& builder = body.builder;
  Value* operand = body[body.size() - 1];
  Value* from = nullptr;
  if (name == "shuffle") {
    from = operand;
  } else if (name == "shuffle_xor") {
    from = builder.CreateXor(lanes.id, operand);
  } else if (name == "shuffle_down") {
    from = builder.CreateAdd(lanes.id, operand);
  } else if (name == "shuffle_up") {
    from = builder.CreateSub(lanes.id, operand);
  } else {
    return nullptr;
  }
  Value* present = lanes.present();
  Value* within = builder.CreateURem(from, lanes.width);
  Value* first = lanes.fetch(body[0], within, present);
  if (body.size() == 2) {
    return first;
  }
  // Intel's forms shift two values, which stand one after the other.
  Value* second = lanes.fetch(body[1], within, present);
  Value* is_within = builder.CreateICmpEQ(from, within);
  return name == "shuffle_down" ? builder.CreateSelect(is_within, first, second)
                                : builder.CreateSelect(is_within, second, first);
}

Value* rotate(Body& body, const Lanes& lanes) {
  llvm::IRBuilder<>& builder = body.builder;
  Value* cluster = body.size() == 3 ? body[2] : lanes.width;
  Value* start = builder.CreateSub(lanes.id, builder.CreateURem(lanes.id, cluster));
  Value* offset = builder.CreateURem(builder.CreateAdd(lanes.id, body[1]), cluster);
  Value* mask = lanes.present();
  return lanes.fetch(body[0], builder.CreateAdd(start, offset), mask);
}

/// The warp's barrier orders memory only among its work-items.
Value* sub_group_barrier(Body& body, const Lanes& lanes) {
  llvm::IRBuilder<>& builder = body.builder;
  if (body.size() == 2) {
    body.when(builder.CreateICmpNE(body[1], builder.getInt32(sub_group_scope)),
              [&] { insert_fence(body, body[1]); });
  }
  return body.call(body.type(), "llvm.nvvm.bar.warp.sync", lanes.members());
}

Value* combine_in_sub_group(Body& body, const Lanes& lanes, const Collective& collective) {
  Value* inclusive = lanes.inclusive_scan(collective);
  if (collective.kind == Collective::Kind::reduction) {
    Value* last = body.builder.CreateSub(lanes.size, body.builder.getInt32(1));
    return lanes.fetch(inclusive, last, lanes.members());
  }
  return collective.kind == Collective::Kind::inclusive_scan
             ? inclusive
             : lanes.exclusive_scan(collective, inclusive);
}

Value* define_sub_group_function(Body& body) {
  if (!base::contains(body.name, "sub_group")) {
    return nullptr;
  }
  const Lanes lanes{body, body.call(body.builder.getInt32Ty(), width_placeholder)};
  for (const auto& [name, answer] : sub_group_queries) {
    if (body.name == name) {
      return lanes.*answer;
    }
  }
  llvm::StringRef name = body.name;
  name.consume_front("intel_");
  if (!name.consume_front("sub_group_")) {
    return nullptr;
  }
  if (name == "barrier") {
    return sub_group_barrier(body, lanes);
  }
  if (name == "broadcast") {
    return lanes.fetch(body[0], body[1], lanes.members());
  }
  if (name == "rotate" || name == "clustered_rotate") {
    return rotate(body, lanes);
  }
  if (name.starts_with("shuffle")) {
    return shuffle(body, lanes, name);
  }
  const std::optional<Collective> collective = Collective::named(name, body);
  return collective ? combine_in_sub_group(body, lanes, *collective) : nullptr;
}

std::uint64_t sub_group_width(const llvm::Function& kernel) {
  const llvm::MDNode* asked = kernel.getMetadata("intel_reqd_sub_group_size");
  return asked != nullptr
             ? llvm::mdconst::extract<llvm::ConstantInt>(asked->getOperand(0))->getZExtValue()
             : warp_size;
}

}  // namespace

void define_sub_groups(gpu::Compilation& compilation) {
  llvm::Module& module = compilation.module();
  define_functions(module, define_sub_group_function);
  llvm::Function* placeholder = module.getFunction(width_placeholder);
  if (placeholder == nullptr) {
    return;
  }
  if (llvm::any_of(module,
                   [](const llvm::Function& each) { return sub_group_width(each) != warp_size; })) {
    inline_callers(*placeholder);
    compilation.run("always-inline");
  }
  for (llvm::User* user : llvm::make_early_inc_range(placeholder->users())) {
    auto& call = *llvm::cast<llvm::CallInst>(user);
    const std::uint64_t width = sub_group_width(*call.getFunction());
    if (width > warp_size || !llvm::isPowerOf2_64(width)) {
      compilation.refuse(*call.getFunction(), fmt::format("a sub-group size of {}", width));
    }
    call.replaceAllUsesWith(llvm::ConstantInt::get(call.getType(), width));
    call.eraseFromParent();
  }
}

}  // namespace clpc::compiler::nvidia
