// Runs a function's statements on facts in place of values.
#pragma once

#include <functional>
#include <vector>

#include "compiler/checks/barriers/builtins.hpp"

namespace clang {
class BinaryOperator;
class CallExpr;
class CastExpr;
class Expr;
class FunctionDecl;
class UnaryOperator;
}  // namespace clang

namespace clpc::compiler::checks::barriers {

struct Call {
  const clang::FunctionDecl& callee;
  const clang::Expr& place;
  /// A member function's `this`.
  Value object;
  std::vector<Value> arguments;
};

class Evaluator {
 public:
  /// Gives the result, or nothing if the callee has no body to run.
  using CallHandler = std::function<std::optional<Value>(const Call&)>;

  Evaluator(const clang::FunctionDecl& function, const GroupSize& size, CallHandler handler)
      : function_{function}, size_{size}, handler_{std::move(handler)} {}

  /// Takes one node, whose operands have been run already.
  void run(const clang::Stmt& code);
  /// For an lvalue, its address.
  Value value_of(const clang::Stmt* code) const;

  Variables variables;
  /// The conditions under which the current code runs. All that it assigns depends on them.
  Fact control;
  std::optional<Value> returned;
  /// All that has been assigned to.
  std::set<Cell> written;

 private:
  Value evaluate(const clang::Expr& code);
  Value evaluate_cast(const clang::CastExpr& cast);
  Value evaluate_unary(const clang::UnaryOperator& unary);
  Value evaluate_binary(const clang::BinaryOperator& binary);
  std::optional<Value> on_tiles(const clang::BinaryOperator& binary, const Fact& first,
                                const Fact& second) const;
  Value evaluate_call(const clang::CallExpr& call);
  Value evaluate_builtin(const Call& call, const clang::CallExpr& code);
  Value evaluate_access(const clang::Expr& code);
  Value from_operands(const clang::Stmt& code) const;
  std::optional<std::uint64_t> constant_in(const clang::Expr& code) const;
  void assign(const Value& address, const Value& value);

  const clang::FunctionDecl& function_;
  GroupSize size_;
  CallHandler handler_;
  std::map<const clang::Stmt*, Value> values_;
};

}  // namespace clpc::compiler::checks::barriers
