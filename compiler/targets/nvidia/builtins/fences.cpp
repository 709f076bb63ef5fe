#include "compiler/targets/nvidia/builtins/fences.hpp"

#include "compiler/targets/nvidia/builtins/builtins.hpp"

namespace clpc::compiler::nvidia {
namespace {

using llvm::Value;

/// The device, if the flags have this bit. Otherwise the work-group.
Value* device_scope_for(Body& body, unsigned flag) {
  llvm::IRBuilder<>& builder = body.builder;
  return builder.CreateSelect(builder.CreateIsNotNull(builder.CreateAnd(body[0], flag)),
                              builder.getInt32(device_scope), builder.getInt32(work_group_scope));
}

Value* define_fence(Body& body) {
  llvm::IRBuilder<>& builder = body.builder;
  if (body.name == "mem_fence") {
    insert_fence(body, device_scope_for(body, image_fence));
  } else if (body.name == "read_mem_fence" || body.name == "write_mem_fence") {
    // OpenCL asks only for the work-group. Programs count on the driver's wider fence.
    insert_fence(body, device_scope_for(body, global_fence | image_fence));
  } else if (body.name == "atomic_work_item_fence") {
    body.when(builder.CreateIsNotNull(body[1]), [&] { insert_fence(body, body[2]); });
    // An image may be cached as it was before a write. A fence for the device empties the cache.
    body.when(builder.CreateIsNotNull(builder.CreateAnd(body[0], image_fence)),
              [&] { insert_fence(body, builder.getInt32(device_scope)); });
  } else {
    return nullptr;
  }
  return body[0];
}

}  // namespace

void insert_fence(Body& body, Value* scope) {
  llvm::IRBuilder<>& builder = body.builder;
  const auto insert_if = [&](Value* condition, const std::string& level) {
    body.when(condition, [&] { body.call(builder.getVoidTy(), "llvm.nvvm.membar." + level); });
  };
  Value* is_device = builder.CreateICmpEQ(scope, builder.getInt32(device_scope));
  Value* is_all_devices = builder.CreateICmpEQ(scope, builder.getInt32(all_devices_scope));
  Value* is_within_group = builder.CreateNot(builder.CreateOr(is_device, is_all_devices));
  insert_if(is_within_group, "cta");
  insert_if(is_device, "gl");
  insert_if(is_all_devices, "sys");
}

void define_fences(llvm::Module& module) {
  define_functions(module, define_fence);
}

}  // namespace clpc::compiler::nvidia
