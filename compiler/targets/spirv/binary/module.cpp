#include "compiler/targets/spirv/binary/module.hpp"

#include "base/text.hpp"

namespace clpc::compiler::spirv {
namespace {

struct Option {
  Capability capability;
  /// What a device must have one of.
  const char* needs;
  const char* spirv_extensions = "";
};

/// The capabilities that not every device has.
constexpr Option optional_capabilities[] = {
    {Capability::Int64, "__opencl_c_int64 cles_khr_int64"},
    {Capability::Float16, "cl_khr_fp16"},
    {Capability::Float64, "cl_khr_fp64"},
    {Capability::ImageBasic, "__opencl_c_images"},
    {Capability::ImageReadWrite, "__opencl_c_read_write_images"},
    {Capability::ImageMipmap, "cl_khr_mipmap_image"},
    {Capability::Pipes, "__opencl_c_pipes"},
    {Capability::DeviceEnqueue, "__opencl_c_device_enqueue"},
    {Capability::GenericPointer, "__opencl_c_generic_address_space"},
    {Capability::SubgroupDispatch, "cl_intel_required_subgroup_size"},
    {Capability::GroupNonUniformVote, "cl_khr_subgroup_non_uniform_vote"},
    {Capability::GroupNonUniformBallot, "cl_khr_subgroup_ballot"},
    {Capability::GroupNonUniformArithmetic, "cl_khr_subgroup_non_uniform_arithmetic"},
    {Capability::GroupNonUniformShuffle, "cl_khr_subgroup_shuffle"},
    {Capability::GroupNonUniformShuffleRelative, "cl_khr_subgroup_shuffle_relative"},
    {Capability::GroupNonUniformClustered, "cl_khr_subgroup_clustered_reduce"},
    {Capability::GroupNonUniformRotateKHR, "cl_khr_subgroup_rotate", "SPV_KHR_subgroup_rotate"},
    {Capability::SubgroupShuffleINTEL, "cl_intel_subgroups", "SPV_INTEL_subgroups"},
    {Capability::SubgroupBufferBlockIOINTEL, "cl_intel_subgroups", "SPV_INTEL_subgroups"},
    {Capability::SubgroupImageBlockIOINTEL, "cl_intel_subgroups", "SPV_INTEL_subgroups"},
    {Capability::AtomicFloat16AddEXT, float_atomics,
     "SPV_EXT_shader_atomic_float_add SPV_EXT_shader_atomic_float16_add"},
    {Capability::AtomicFloat32AddEXT, float_atomics, "SPV_EXT_shader_atomic_float_add"},
    {Capability::AtomicFloat64AddEXT, float_atomics, "SPV_EXT_shader_atomic_float_add"},
    {Capability::AtomicFloat16MinMaxEXT, float_atomics, "SPV_EXT_shader_atomic_float_min_max"},
    {Capability::AtomicFloat32MinMaxEXT, float_atomics, "SPV_EXT_shader_atomic_float_min_max"},
    {Capability::AtomicFloat64MinMaxEXT, float_atomics, "SPV_EXT_shader_atomic_float_min_max"},
};

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

}  // namespace

Words with_text(Words words, std::string_view text) {
  std::string padded{text};
  padded.resize((text.size() / 4 + 1) * 4);
  append(words, words_of(padded));
  return words;
}

Module::Module(unsigned minor, unsigned address_bits) : minor_{minor}, address_bits_{address_bits} {
  require(Capability::Addresses);
  require(Capability::Kernel);
}

void Module::add(Words& section, Op opcode, const Words& operands) {
  const Requirement requirement = requirement_of(opcode);
  require_version(requirement.minor);
  require(requirement.capability);
  if (operands.size() >= spv::OpCodeMask) {
    throw Untranslatable{"something with more than 65,000 parts"};
  }
  section.push_back(word(operands.size() + 1) << spv::WordCountShift | word(opcode));
  append(section, operands);
}

Id Module::declare(Op opcode, Id type, const Words& operands) {
  Words key{word(opcode), type};
  append(key, operands);
  Id& id = declared_[std::move(key)];
  if (id == 0) {
    id = new_id();
    Words whole = type != 0 ? Words{type, id} : Words{id};
    append(whole, operands);
    add(globals, opcode, whole);
  }
  return id;
}

void Module::decorate(Id target, spv::Decoration decoration, const Words& values) {
  Words operands{target, word(decoration)};
  append(operands, values);
  add(decorations_, Op::OpDecorate, operands);
}

void Module::name(Id target, std::string_view text) {
  constexpr std::size_t longest = 4096;
  if (!text.empty() && text.size() <= longest) {
    add(names_, Op::OpName, with_text({target}, text));
  }
}

Id Module::file(const std::string& path) {
  Id& id = files_[path];
  if (id == 0) {
    id = new_id();
    add(strings_, Op::OpString, with_text({id}, path));
  }
  return id;
}

void Module::require(Capability capability) {
  if (!capabilities_.insert(capability).second) {
    return;
  }
  for (const Option& option : optional_capabilities) {
    if (option.capability == capability) {
      need(option.needs);
      for (const std::string& extension : base::split(option.spirv_extensions)) {
        extensions_.insert(extension);
      }
    }
  }
}

void Module::require_version(unsigned minor) const {
  if (minor > minor_) {
    throw Untranslatable{"", minor};
  }
}

Words Module::finish(unsigned language_version) {
  Words words{spv::MagicNumber, 1U << 16 | minor_ << 8, 0, next_id_, 0};
  for (const Capability capability : capabilities_) {
    add(words, Op::OpCapability, {word(capability)});
  }
  for (const std::string& extension : extensions_) {
    add(words, Op::OpExtension, with_text({}, extension));
  }
  add(words, Op::OpExtInstImport, with_text({opencl_set_}, "OpenCL.std"));
  add(words, Op::OpMemoryModel,
      {word(address_bits_ == 32 ? spv::AddressingModel::Physical32
                                : spv::AddressingModel::Physical64),
       word(spv::MemoryModel::OpenCL)});
  const std::uint32_t version = language_version / 100 * 100'000 + language_version % 100 * 100;
  add(strings_, Op::OpSource, {word(spv::SourceLanguage::OpenCL_C), version});
  for (const Words* section :
       {&entry_points, &execution_modes, &strings_, &names_, &decorations_, &globals, &functions}) {
    append(words, *section);
  }
  return words;
}

}  // namespace clpc::compiler::spirv
