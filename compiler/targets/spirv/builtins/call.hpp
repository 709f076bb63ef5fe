// One call of a built-in function or an intrinsic, and the families of rules for them.
#pragma once

#include <llvm/IR/Instructions.h>

#include "compiler/backend/builtin_names.hpp"
#include "compiler/targets/spirv/values/builder.hpp"

namespace clpc::compiler::spirv {

struct Call {
  Builder& builder;
  const llvm::CallInst& instruction;
  /// As in the source.
  std::string name = source_name(*instruction.getCalledFunction());
  std::vector<ParameterType> parameters = source_parameters(*instruction.getCalledFunction());
  llvm::Type* type = instruction.getType();

  unsigned size() const { return instruction.arg_size(); }
  Value operator[](unsigned index) const {
    return builder.value_of(instruction.getArgOperand(index));
  }
  /// Nothing unless the argument is a constant integer.
  std::optional<std::uint64_t> constant(unsigned index) const;

  /// The number or vector that the parameter is or points to; null for any other type.
  llvm::Type* element_of(unsigned index) const;
  /// The argument. A pointer is cast to what the function's name says, or else to bytes.
  Id operand(unsigned index) const {
    return builder.pointing_to((*this)[index], element_of(index)).id;
  }
  /// `first`, and then all arguments.
  Words operands(Words first = {}) const;

  /// An instruction of the set OpenCL.std, with the call's type.
  Value opencl(std::string_view instruction_name, const Words& operands) const;
};

/// Writes nothing, and gives nothing, for a function of another family.
using Translation = std::optional<Value>(Call& call);

Translation translate_atomic, translate_barrier, translate_conversion, translate_enqueue,
    translate_group, translate_image, translate_intrinsic, translate_maths, translate_object,
    translate_relation, translate_vector_access, translate_work_item;

/// Throws if no family has a rule for it.
Value translate_builtin(Builder& builder, const llvm::CallInst& instruction);

/// For LLVM's own atomic instructions, which Clang's built-ins give. Nothing for any other.
std::optional<Value> translate_atomic_instruction(Builder& builder,
                                                  const llvm::Instruction& instruction);

/// Null if no row of the table has that `name`.
template <class Row, std::size_t size>
const Row* find_row(const Row (&table)[size], llvm::StringRef name) {
  const Row* row = std::ranges::find_if(table, [&](const Row& each) { return name == each.name; });
  return row != std::end(table) ? row : nullptr;
}

}  // namespace clpc::compiler::spirv
