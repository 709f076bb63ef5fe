// LLVM's types as SPIR-V's, with the same size and layout. LLVM's `ptr` is a pointer to bytes.
#pragma once

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/DerivedTypes.h>

#include "compiler/targets/spirv/binary/module.hpp"

namespace clpc::compiler::spirv {

/// Clang's numbers for them.
enum AddressSpace : std::uint8_t {
  private_space,
  global_space,
  constant_space,
  local_space,
  generic_space
};

spv::StorageClass storage_of(unsigned address_space);

/// A member of a struct as SPIR-V has it.
struct Member {
  llvm::Type* type;
  /// Its index in LLVM's struct. Padding has none.
  std::optional<unsigned> index = {};
};

class Types {
 public:
  Types(Module& module, const llvm::DataLayout& layout) : module_{module}, layout_{layout} {}

  /// For a value. Throws if SPIR-V has no such type.
  Id of(llvm::Type* type);
  /// For memory, which on any device may hold `half`s.
  Id in_memory(llvm::Type* type);
  /// A null `pointee` stands for bytes.
  Id pointer(llvm::Type* pointee, spv::StorageClass storage);

  /// Whether the type holds an array of no elements, which SPIR-V lacks. A struct of that kind
  /// becomes a packed one of other members, so LLVM's indexes do not apply to it.
  bool is_irregular(llvm::Type* type);
  std::vector<Member> members_of(llvm::StructType* type);

 private:
  Id declare(llvm::Type* type);
  Id declare_number(llvm::Type* type);
  Id declare_struct(llvm::StructType* type);
  Id declare_object(llvm::TargetExtType* type);
  void require_image(llvm::Type* type);

  Module& module_;
  const llvm::DataLayout& layout_;
  std::map<llvm::Type*, Id> ids_;
  std::map<llvm::Type*, bool> irregular_;
};

/// An image type's operands after its sampled type.
struct ImageType {
  explicit ImageType(llvm::Type* type);

  spv::Dim dimensions;
  bool is_depth;
  bool is_array;
  bool is_multisampled;
  spv::AccessQualifier access;
};

}  // namespace clpc::compiler::spirv
