// The hardware runs a work-group in warps of 32 work-items, in the order of their linear ids.
#pragma once

#include <optional>

#include "compiler/targets/nvidia/builtins/body.hpp"

namespace clpc::compiler::nvidia {

inline constexpr unsigned warp_size = 32;

/// What a function such as `sub_group_scan_exclusive_min` computes.
class Collective {
 public:
  enum class Kind : std::uint8_t { reduction, inclusive_scan, exclusive_scan };

  /// Nothing unless the function is a reduction, a scan, `any` or `all`. `name` is what follows
  /// "group_".
  static std::optional<Collective> named(llvm::StringRef name, Body& body);

  llvm::Value* join(llvm::IRBuilder<>& builder, llvm::Value* first, llvm::Value* second) const;

  Kind kind;
  llvm::Value* operand;
  /// Joining this changes nothing.
  llvm::Value* identity;
  /// For a sum, `not_intrinsic`.
  llvm::Intrinsic::ID operation;
};

/// The part of a warp that a work-item is in. All numbers are of 32 bits.
class Lanes {
 public:
  /// `its_width` is a power of two, up to `warp_size`.
  Lanes(Body& body, llvm::Value* its_width);

  /// One bit for each lane of the warp that is in this part.
  llvm::Value* members() const;
  /// Those that have come here together, for the functions that not all need to reach.
  llvm::Value* present() const;

  /// The value that the work-item `from` of this part has. All in `mask` must ask together.
  llvm::Value* fetch(llvm::Value* value, llvm::Value* from, llvm::Value* mask) const;

  /// Over the part's work-items up to and with this one.
  llvm::Value* inclusive_scan(const Collective& collective) const;
  /// Without this one.
  llvm::Value* exclusive_scan(const Collective& collective, llvm::Value* inclusive) const;

  llvm::Value* width;
  /// Of the work-item in its part, and of the part in the work-group.
  llvm::Value* id;
  llvm::Value* index;
  /// The work-items in this part, which in the last can be fewer than `width`.
  llvm::Value* size;
  /// The parts in the work-group.
  llvm::Value* count;

 private:
  Body& body_;
  llvm::IRBuilder<>& builder_;
  llvm::Value* first_lane_;
};

}  // namespace clpc::compiler::nvidia
