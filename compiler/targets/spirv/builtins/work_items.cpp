// The functions that tell a work-item where it is. Each reads a variable that the driver fills.
#include "compiler/targets/spirv/builtins/call.hpp"

namespace clpc::compiler::spirv {
namespace {

struct InputVariable {
  const char* name;
  spv::BuiltIn variable;
  const char* linkage_name;
  /// What a dimension past the third gives.
  int beyond = 0;
};

#define CLPC_INPUT(name) spv::BuiltIn::name, "__spirv_BuiltIn" #name
constexpr InputVariable input_variables[] = {
    {"get_work_dim", CLPC_INPUT(WorkDim)},
    {"get_global_id", CLPC_INPUT(GlobalInvocationId)},
    {"get_local_id", CLPC_INPUT(LocalInvocationId)},
    {"get_group_id", CLPC_INPUT(WorkgroupId)},
    {"get_global_offset", CLPC_INPUT(GlobalOffset)},
    {"get_global_size", CLPC_INPUT(GlobalSize), 1},
    {"get_local_size", CLPC_INPUT(WorkgroupSize), 1},
    {"get_enqueued_local_size", CLPC_INPUT(EnqueuedWorkgroupSize), 1},
    {"get_num_groups", CLPC_INPUT(NumWorkgroups), 1},
    {"get_global_linear_id", CLPC_INPUT(GlobalLinearId)},
    {"get_local_linear_id", CLPC_INPUT(LocalInvocationIndex)},
    {"get_sub_group_size", CLPC_INPUT(SubgroupSize)},
    {"get_max_sub_group_size", CLPC_INPUT(SubgroupMaxSize)},
    {"get_num_sub_groups", CLPC_INPUT(NumSubgroups)},
    {"get_enqueued_num_sub_groups", CLPC_INPUT(NumEnqueuedSubgroups)},
    {"get_sub_group_id", CLPC_INPUT(SubgroupId)},
    {"get_sub_group_local_id", CLPC_INPUT(SubgroupLocalInvocationId)},
    {"get_sub_group_eq_mask", CLPC_INPUT(SubgroupEqMask)},
    {"get_sub_group_ge_mask", CLPC_INPUT(SubgroupGeMask)},
    {"get_sub_group_gt_mask", CLPC_INPUT(SubgroupGtMask)},
    {"get_sub_group_le_mask", CLPC_INPUT(SubgroupLeMask)},
    {"get_sub_group_lt_mask", CLPC_INPUT(SubgroupLtMask)},
};
#undef CLPC_INPUT

Value read_input(Builder& builder, const InputVariable& input, llvm::Type* type) {
  Module& module = builder.module;
  Id& id = builder.context.inputs[input.variable];
  if (id == 0) {
    id = module.new_id();
    constexpr spv::StorageClass storage = spv::StorageClass::Input;
    module.add(module.globals, Op::OpVariable,
               {builder.context.types.pointer(type, storage), id, word(storage)});
    module.decorate(id, spv::Decoration::BuiltIn, {word(input.variable)});
    // Drivers that are built on Khronos' translator expect it as an imported constant.
    Words linkage = with_text({}, input.linkage_name);
    linkage.push_back(word(spv::LinkageType::Import));
    module.require(Capability::Linkage);
    module.decorate(id, spv::Decoration::LinkageAttributes, linkage);
    module.decorate(id, spv::Decoration::Constant);
    module.name(id, input.linkage_name);
  }
  return builder.emit(Op::OpLoad, type, {builder.refer_to(id)});
}

}  // namespace

std::optional<Value> translate_work_item(Call& call) {
  const InputVariable* input = find_row(input_variables, call.name);
  if (input == nullptr) {
    return std::nullopt;
  }
  Builder& builder = call.builder;
  if (call.name.ends_with("_mask")) {
    builder.module.require_version(3);
    builder.module.require(Capability::GroupNonUniformBallot);
  } else if (llvm::StringRef{call.name}.contains("sub_group")) {
    builder.module.need(sub_groups);
  }
  if (call.size() == 0) {
    return read_input(builder, *input, call.type);
  }
  const Id all = read_input(builder, *input, llvm::FixedVectorType::get(call.type, 3)).id;
  const auto component = [&](std::uint32_t index) {
    return builder.emit(Op::OpCompositeExtract, call.type, {all, index});
  };
  const std::optional<std::uint64_t> fixed = call.constant(0);
  if (fixed && *fixed < 3) {
    return component(word(*fixed));
  }
  Value result{builder.number(call.type, input->beyond), call.type};
  for (std::uint32_t i = 0; i < 3; ++i) {
    const Value is_asked =
        builder.emit(Op::OpIEqual, builder.integer_type(1), {call[0].id, builder.constant(i)});
    result = builder.emit(Op::OpSelect, call.type, {is_asked.id, component(i).id, result.id});
  }
  return result;
}

}  // namespace clpc::compiler::spirv
