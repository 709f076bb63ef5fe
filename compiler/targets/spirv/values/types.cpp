#include "compiler/targets/spirv/values/types.hpp"

#include <llvm/Support/raw_ostream.h>

namespace clpc::compiler::spirv {
namespace {

using spv::StorageClass;

/// Clang's names for the types of OpenCL's objects. Their numbers are SPIR-V's operands.
constexpr std::pair<const char*, Op> object_types[] = {
    {"spirv.Image", Op::OpTypeImage},         {"spirv.Sampler", Op::OpTypeSampler},
    {"spirv.Event", Op::OpTypeEvent},         {"spirv.DeviceEvent", Op::OpTypeDeviceEvent},
    {"spirv.ReserveId", Op::OpTypeReserveId}, {"spirv.Queue", Op::OpTypeQueue},
    {"spirv.Pipe", Op::OpTypePipe},
};

[[noreturn]] void refuse_type(const llvm::Type* type) {
  std::string text;
  llvm::raw_string_ostream{text} << *type;
  throw Untranslatable{"a value of LLVM's type " + text};
}

}  // namespace

StorageClass storage_of(unsigned address_space) {
  constexpr StorageClass classes[] = {StorageClass::Function, StorageClass::CrossWorkgroup,
                                      StorageClass::UniformConstant, StorageClass::Workgroup,
                                      StorageClass::Generic};
  if (address_space >= std::size(classes)) {
    throw Untranslatable{"the address space " + std::to_string(address_space)};
  }
  return classes[address_space];
}

ImageType::ImageType(llvm::Type* type) {
  const llvm::ArrayRef<unsigned> numbers = llvm::cast<llvm::TargetExtType>(type)->int_params();
  dimensions = static_cast<spv::Dim>(numbers[0]);
  is_depth = numbers[1] == 1;
  is_array = numbers[2] == 1;
  is_multisampled = numbers[3] == 1;
  access = static_cast<spv::AccessQualifier>(numbers.back());
}

Id Types::of(llvm::Type* type) {
  if (type->getScalarType()->isHalfTy()) {
    module_.require(Capability::Float16);
  }
  return in_memory(type);
}

Id Types::in_memory(llvm::Type* type) {
  if (const auto known = ids_.find(type); known != ids_.end()) {
    return known->second;
  }
  const Id id = declare(type);
  ids_[type] = id;
  return id;
}

Id Types::pointer(llvm::Type* pointee, StorageClass storage) {
  if (storage == StorageClass::Generic) {
    module_.require(Capability::GenericPointer);
  }
  if (pointee == nullptr) {
    module_.require(Capability::Int8);
  }
  return module_.declare(
      Op::OpTypePointer, 0,
      {word(storage),
       pointee != nullptr ? in_memory(pointee) : module_.declare(Op::OpTypeInt, 0, {8, 0})});
}

bool Types::is_irregular(llvm::Type* type) {
  if (!type->isAggregateType()) {
    return false;
  }
  if (!irregular_.contains(type)) {
    const bool found =
        (type->isArrayTy() && type->getArrayNumElements() == 0) ||
        llvm::any_of(type->subtypes(), [&](llvm::Type* part) { return is_irregular(part); });
    irregular_[type] = found;
  }
  return irregular_[type];
}

std::vector<Member> Types::members_of(llvm::StructType* type) {
  std::vector<Member> members;
  std::uint64_t end = 0;
  const auto pad_to = [&](std::uint64_t offset) {
    if (is_irregular(type) && offset > end) {
      members.push_back(
          {llvm::ArrayType::get(llvm::Type::getInt8Ty(type->getContext()), offset - end)});
    }
  };
  for (unsigned i = 0; i < type->getNumElements(); ++i) {
    llvm::Type* member = type->getElementType(i);
    const std::uint64_t size = layout_.getTypeAllocSize(member);
    if (size != 0 || !is_irregular(type)) {
      const std::uint64_t offset = layout_.getStructLayout(type)->getElementOffset(i);
      pad_to(offset);
      members.push_back({member, i});
      end = offset + size;
    }
  }
  pad_to(layout_.getTypeAllocSize(type));
  return members;
}

Id Types::declare(llvm::Type* type) {
  switch (type->getTypeID()) {
    case llvm::Type::VoidTyID:
      return module_.declare(Op::OpTypeVoid, 0);
    case llvm::Type::PointerTyID:
      return pointer(nullptr, storage_of(type->getPointerAddressSpace()));
    case llvm::Type::FixedVectorTyID: {
      const unsigned width = llvm::cast<llvm::FixedVectorType>(type)->getNumElements();
      if (!llvm::is_contained({2U, 3U, 4U, 8U, 16U}, width) || type->isPtrOrPtrVectorTy()) {
        refuse_type(type);
      }
      module_.require(width > 4 ? Capability::Vector16 : Capability::Kernel);
      return module_.declare(Op::OpTypeVector, 0, {in_memory(type->getScalarType()), width});
    }
    case llvm::Type::ArrayTyID: {
      // A variable of no elements gets room for one. In a struct, such an array is left out.
      const std::uint64_t length = std::max<std::uint64_t>(type->getArrayNumElements(), 1);
      if (length > UINT32_MAX) {
        refuse_type(type);
      }
      const Id element = in_memory(type->getArrayElementType());
      const Id count = module_.declare(Op::OpConstant, module_.declare(Op::OpTypeInt, 0, {32, 0}),
                                       {word(length)});
      return module_.declare(Op::OpTypeArray, 0, {element, count});
    }
    case llvm::Type::StructTyID:
      return declare_struct(llvm::cast<llvm::StructType>(type));
    case llvm::Type::TargetExtTyID:
      return declare_object(llvm::cast<llvm::TargetExtType>(type));
    default:
      return declare_number(type);
  }
}

Id Types::declare_number(llvm::Type* type) {
  if (type->isIntegerTy(1)) {
    return module_.declare(Op::OpTypeBool, 0);
  }
  const std::pair<bool, Capability> numbers[] = {
      {type->isIntegerTy(8), Capability::Int8},      {type->isIntegerTy(16), Capability::Int16},
      {type->isIntegerTy(32), Capability::Kernel},   {type->isIntegerTy(64), Capability::Int64},
      {type->isHalfTy(), Capability::Float16Buffer}, {type->isFloatTy(), Capability::Kernel},
      {type->isDoubleTy(), Capability::Float64},
  };
  for (const auto& [matches, capability] : numbers) {
    if (matches) {
      module_.require(capability);
      const unsigned bits = type->getScalarSizeInBits();
      return type->isIntegerTy() ? module_.declare(Op::OpTypeInt, 0, {bits, 0})
                                 : module_.declare(Op::OpTypeFloat, 0, {bits});
    }
  }
  refuse_type(type);
}

Id Types::declare_struct(llvm::StructType* type) {
  Words operands{0};
  for (const Member& member : members_of(type)) {
    operands.push_back(in_memory(member.type));
  }
  const Id id = operands[0] = module_.new_id();
  module_.add(module_.globals, Op::OpTypeStruct, operands);
  if (type->isPacked() || is_irregular(type)) {
    module_.decorate(id, spv::Decoration::CPacked);
  }
  return id;
}

Id Types::declare_object(llvm::TargetExtType* type) {
  for (const auto& [name, opcode] : object_types) {
    if (type->getName() == name) {
      Words operands;
      if (opcode == Op::OpTypeImage) {
        require_image(type);
        operands.push_back(module_.declare(Op::OpTypeVoid, 0));
      }
      llvm::append_range(operands, type->int_params());
      return module_.declare(opcode, 0, operands);
    }
  }
  refuse_type(type);
}

void Types::require_image(llvm::Type* type) {
  const ImageType image{type};
  const std::pair<bool, Capability> capabilities[] = {
      {true, Capability::ImageBasic},
      {image.access == spv::AccessQualifier::ReadWrite, Capability::ImageReadWrite},
      {image.dimensions == spv::Dim::Dim1D, Capability::Sampled1D},
      {image.dimensions == spv::Dim::Buffer, Capability::SampledBuffer},
  };
  const std::pair<bool, const char*> extensions[] = {
      {image.dimensions == spv::Dim::Dim3D && image.access != spv::AccessQualifier::ReadOnly,
       "cl_khr_3d_image_writes"},
      {image.is_depth, "cl_khr_depth_images"},
      {image.is_multisampled, "cl_khr_gl_msaa_sharing"},
  };
  for (const auto& [applies, capability] : capabilities) {
    module_.require(applies ? capability : Capability::Kernel);
  }
  for (const auto& [applies, extension] : extensions) {
    if (applies) {
      module_.need(extension);
    }
  }
}

}  // namespace clpc::compiler::spirv
