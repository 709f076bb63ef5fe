// Which buffer or variable each pointer came from, computed beside the pointer itself. An address
// alone could not tell, since one that overruns an array often lies in the next.
#pragma once

#include "compiler/instrumenting/kernel.hpp"

namespace clpc::compiler::instrumenting {

/// As in the source. Empty if it has none.
std::string declared_name(const Value& variable);

struct Origin {
  /// Its number in the plan, as an `i32`. Mostly a constant.
  Value* object = nullptr;
  /// In bytes, as an `i64`.
  Value* offset = nullptr;
};

class Origins {
 public:
  explicit Origins(Kernel& kernel);

  /// Inserts instructions, but no blocks.
  Origin of(Value* pointer);

  /// Null unless the origin is always the same object.
  const sanitizer::Object* fixed_object(const Origin& origin) const;

  Value* size_of(llvm::IRBuilder<>& builder, Value* object);
  Value* is_read_only(llvm::IRBuilder<>& builder, Value* object);

  /// Whether some pointer had to be looked up by its address, which can fail.
  bool may_be_unknown() const { return may_be_unknown_; }

 private:
  /// The member of its `Extent` at that offset.
  Value* from_extent(llvm::IRBuilder<>& builder, Value* object, std::size_t member);
  Origin derive(Value* pointer);
  Origin merge(llvm::PHINode& phi);
  Origin look_up_address(llvm::IRBuilder<>& builder, Value* pointer);
  /// Null unless it is the start of an object.
  llvm::ConstantInt* number_of(Value* start);
  llvm::ConstantInt* number(unsigned object) const;
  std::vector<Value*> starts_in_reach(unsigned address_space) const;

  Kernel& kernel_;
  llvm::DenseMap<Value*, Origin> origins_;
  llvm::DenseMap<Value*, llvm::ConstantInt*> numbers_;
  std::map<std::pair<Value*, std::size_t>, Value*> loaded_;
  /// The private variables whose addresses are stored or turned into integers.
  std::vector<Value*> escaped_;
  bool may_be_unknown_ = false;
};

}  // namespace clpc::compiler::instrumenting
