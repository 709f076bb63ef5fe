// Expressions with no side effect and no undefined behaviour, whatever their operands' values are.
// Each number is written `E(type, …)`, so that the reducer can put a constant in its place.
#pragma once

#include "compiler/random/types.hpp"

namespace clpc::test::random {

class Expressions {
 public:
  Expressions(Dice& dice, bool has_generic) : dice_{dice}, has_generic_{has_generic} {}

  /// What is in scope.
  std::vector<Place> variables;

  Type number_type(bool may_be_vector = true);
  Type pointer_type();

  /// Of a number or a pointer.
  std::string value(const Type& type, int depth);
  std::string condition(int depth);
  /// From 0 to `count` - 1.
  std::string index(unsigned count, int depth);
  /// For a declaration. At program scope it `is_constant`, and pointers lead into `table`.
  std::string initialiser(const Type& type, bool is_constant = false);

  /// Goes down into the place until `stops` says so, or there are no more parts.
  Place descend(Place place, int depth, unsigned stops_one_in = 0);
  /// Some part of a variable. Its text is empty if a few tries found none of that type.
  Place find(const Type& type, bool to_write, int depth);
  /// A number, in a variable or behind a pointer.
  Place any_number(bool to_write, int depth);

 private:
  std::string comparison() { return dice_.word({" < ", " <= ", " > ", " >= ", " == ", " != "}); }
  std::string literal(const Type& type);
  std::string pointer(const Type& type, int depth);
  std::string read(const Type& type, int depth);
  std::string arithmetic(const Type& type, int depth);
  std::string scalar_only(const Type& type, int depth);
  std::string vector_only(const Type& type, int depth);
  std::string swizzle(unsigned from, unsigned count);

  Dice& dice_;
  bool has_generic_;
};

/// In order, unlike the operands of `+`, whose order would change the program with the compiler.
inline std::string text(std::initializer_list<std::string> parts) {
  std::string whole;
  for (const std::string& part : parts) {
    whole += part;
  }
  return whole;
}

}  // namespace clpc::test::random
