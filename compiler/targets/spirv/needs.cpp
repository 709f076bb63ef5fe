#include "compiler/targets/spirv/needs.hpp"

namespace clpc::compiler::spirv {
namespace {

using spv::Capability;
using Needs = std::set<std::string>;

constexpr const char* sub_groups = "cl_khr_subgroups __opencl_c_subgroups cl_intel_subgroups";

constexpr std::pair<Capability, const char*> capability_needs[] = {
    {Capability::Float16, "cl_khr_fp16"},
    {Capability::Float64, "cl_khr_fp64"},
    {Capability::ImageBasic, "__opencl_c_images"},
    {Capability::ImageReadWrite, "__opencl_c_read_write_images"},
    {Capability::ImageMipmap, "cl_khr_mipmap_image"},
    {Capability::Pipes, "__opencl_c_pipes"},
    {Capability::DeviceEnqueue, "__opencl_c_device_enqueue"},
    {Capability::GenericPointer, "__opencl_c_generic_address_space"},
    {Capability::GroupNonUniformVote, "cl_khr_subgroup_non_uniform_vote"},
    {Capability::GroupNonUniformBallot, "cl_khr_subgroup_ballot"},
    {Capability::GroupNonUniformArithmetic, "cl_khr_subgroup_non_uniform_arithmetic"},
    {Capability::GroupNonUniformShuffle, "cl_khr_subgroup_shuffle"},
    {Capability::GroupNonUniformShuffleRelative, "cl_khr_subgroup_shuffle_relative"},
    {Capability::GroupNonUniformClustered, "cl_khr_subgroup_clustered_reduce"},
    {Capability::SubgroupShuffleINTEL, "cl_intel_subgroups"},
    {Capability::SubgroupBufferBlockIOINTEL, "cl_intel_subgroups"},
    {Capability::SubgroupImageBlockIOINTEL, "cl_intel_subgroups"},
};

bool is_between(Op opcode, Op first, Op last) {
  return opcode >= first && opcode <= last;
}

void add_image_needs(const Words& image, Needs& needs) {
  if (image[1] == word(spv::Dim::Dim3D) && image.back() != word(spv::AccessQualifier::ReadOnly)) {
    needs.insert("cl_khr_3d_image_writes");
  }
  if (image[2] == 1) {
    needs.insert("cl_khr_depth_images");
  }
  if (image[4] == 1) {
    needs.insert("cl_khr_gl_msaa_sharing");
  }
}

void add_atomic_needs(const Module& module, const Instruction& atomic, Needs& needs) {
  using Semantics = spv::MemorySemanticsMask;
  if (atomic.type != 0 && module.definition(atomic.type).operands == Words{64, 0}) {
    needs.insert(is_between(atomic.opcode, Op::OpAtomicSMin, Op::OpAtomicXor)
                     ? "cl_khr_int64_extended_atomics"
                     : "cl_khr_int64_base_atomics");
  }
  if (module.value_of(atomic.operands[1]) == word(spv::Scope::CrossDevice)) {
    needs.insert("__opencl_c_atomic_scope_all_devices");
  }
  const std::uint32_t order = module.value_of(atomic.operands[2]).value_or(0);
  if (order != 0) {
    needs.insert(order == word(Semantics::SequentiallyConsistent)
                     ? "__opencl_c_atomic_order_seq_cst"
                     : "__opencl_c_atomic_order_acq_rel");
  }
}

void add_needs(const Module& module, const Instruction& instruction, Needs& needs) {
  const Op opcode = instruction.opcode;
  const Words& operands = instruction.operands;
  const bool is_collective = is_between(opcode, Op::OpGroupAll, Op::OpGroupSMax);
  if (is_collective || opcode == Op::OpControlBarrier) {
    if (module.value_of(operands[0]) == word(spv::Scope::Subgroup)) {
      needs.insert(sub_groups);
    } else if (is_collective) {
      needs.insert("__opencl_c_work_group_collective_functions");
    }
  } else if (opcode == Op::OpDecorate && operands[1] == word(spv::Decoration::BuiltIn)) {
    if (operands[2] >= word(spv::BuiltIn::SubgroupSize) &&
        operands[2] <= word(spv::BuiltIn::SubgroupLocalInvocationId)) {
      needs.insert(sub_groups);
    }
  } else if (opcode == Op::OpVariable && operands[0] == word(spv::StorageClass::CrossWorkgroup)) {
    needs.insert("__opencl_c_program_scope_global_variables");
  } else if (opcode == Op::OpImageQueryLevels) {
    needs.insert("cl_khr_mipmap_image");
  } else if (opcode == Op::OpTypeImage) {
    add_image_needs(operands, needs);
  } else if (is_between(opcode, Op::OpAtomicLoad, Op::OpAtomicXor) ||
             is_between(opcode, Op::OpAtomicFlagTestAndSet, Op::OpAtomicFlagClear)) {
    add_atomic_needs(module, instruction, needs);
  }
}

}  // namespace

std::set<std::string> needs_of(const Module& module) {
  Needs needs;
  for (const auto& [capability, names] : capability_needs) {
    if (module.has(capability)) {
      needs.insert(names);
    }
  }
  for (const Instructions* section : {&module.decorations, &module.globals, &module.code}) {
    for (const Instruction& instruction : *section) {
      add_needs(module, instruction, needs);
    }
  }
  return needs;
}

}  // namespace clpc::compiler::spirv
