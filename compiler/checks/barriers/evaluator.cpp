#include "compiler/checks/barriers/evaluator.hpp"

#include <clang/AST/ExprCXX.h>

#include <numeric>

namespace clpc::compiler::checks::barriers {
namespace {

using clang::Expr;
using llvm::dyn_cast;

Path step(unsigned index) {
  return std::to_string(index) + ".";
}

Value address_of(const clang::Decl& variable) {
  Fact fact;
  fact.targets = {{&variable, "", true}};
  return whole(fact);
}

bool is_private(const clang::VarDecl& variable) {
  return variable.hasLocalStorage() &&
         variable.getType().getAddressSpace() != clang::LangAS::opencl_local;
}

/// Moves the facts of a member into the value that holds it.
void put(Value& all, unsigned index, const Value& member) {
  for (const auto& [path, fact] : member) {
    all[step(index) + path] = fact;
  }
}

/// The result of arithmetic. A pointer keeps its targets, but may now point anywhere in them.
Value computed(const Fact& first, const Fact& second, clang::QualType type) {
  Fact fact = combined(first, second);
  if (!type->isPointerType() && !type->isRecordType() && !type->isArrayType()) {
    fact.targets.clear();
  }
  return address_within(whole(fact), "");
}

}  // namespace

Value Evaluator::value_of(const clang::Stmt* code) const {
  const auto* expression = llvm::dyn_cast_or_null<Expr>(code);
  // The flow graph has no nodes for the wrappers.
  while (expression != nullptr) {
    expression = expression->IgnoreParens();
    if (const auto found = values_.find(expression); found != values_.end()) {
      return found->second;
    }
    if (const auto* full = dyn_cast<clang::FullExpr>(expression)) {
      expression = full->getSubExpr();
    } else if (const auto* opaque = dyn_cast<clang::OpaqueValueExpr>(expression)) {
      expression = opaque->getSourceExpr();
    } else {
      // As a condition, `a && b` is only branches.
      const auto* both = dyn_cast<clang::BinaryOperator>(expression);
      return both != nullptr && both->isLogicalOp() ? from_operands(*both) : Value{};
    }
  }
  return {};
}

void Evaluator::run(const clang::Stmt& code) {
  if (const auto* expression = dyn_cast<Expr>(&code)) {
    values_[&code] = evaluate(*expression);
  } else if (const auto* exit = dyn_cast<clang::ReturnStmt>(&code)) {
    const Value value = depending_on(value_of(exit->getRetValue()), control);
    returned = returned.value_or(value);
    merge(*returned, value);
  } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(&code)) {
    for (const clang::Decl* each : declarations->decls()) {
      if (const auto* variable = dyn_cast<clang::VarDecl>(each);
          variable != nullptr && is_private(*variable)) {
        assign(address_of(*variable), value_of(variable->getInit()));
      }
    }
  }
}

void Evaluator::assign(const Value& address, const Value& value) {
  written.merge(summary(address).targets);
  store(variables, address, depending_on(value, control));
}

std::optional<std::uint64_t> Evaluator::constant_in(const Expr& code) const {
  Expr::EvalResult result;
  if (!code.EvaluateAsInt(result, function_.getASTContext()) || result.Val.getInt().isNegative()) {
    return std::nullopt;
  }
  return result.Val.getInt().getLimitedValue();
}

Value Evaluator::from_operands(const clang::Stmt& code) const {
  Fact all;
  for (const clang::Stmt* child : code.children()) {
    all = combined(std::move(all), summary(value_of(child)));
  }
  return address_within(whole(all), "");
}

Value Evaluator::evaluate(const Expr& code) {
  if (const auto* cast = dyn_cast<clang::CastExpr>(&code)) {
    return evaluate_cast(*cast);
  }
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(&code)) {
    return evaluate_unary(*unary);
  }
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(&code)) {
    return evaluate_binary(*binary);
  }
  if (const auto* call = dyn_cast<clang::CallExpr>(&code)) {
    return evaluate_call(*call);
  }
  if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(&code)) {
    Value value = value_of(choice->getTrueExpr());
    merge(value, value_of(choice->getFalseExpr()));
    return depending_on(value, summary(value_of(choice->getCond())));
  }
  if (const auto* list = dyn_cast<clang::InitListExpr>(&code)) {
    const auto* vector = list->getType()->getAs<clang::VectorType>();
    if (list->getType()->isStructureOrClassType() ||
        (vector != nullptr && vector->getNumElements() == list->getNumInits())) {
      Value all;
      for (unsigned i = 0; i < list->getNumInits(); ++i) {
        put(all, i, value_of(list->getInit(i)));
      }
      return all;
    }
  }
  if (const auto* block = dyn_cast<clang::StmtExpr>(&code)) {
    return value_of(block->getSubStmt()->body_back());
  }
  if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(&code);
      construction != nullptr && construction->getConstructor()->isCopyOrMoveConstructor()) {
    return load(variables, value_of(construction->getArg(0)));
  }
  return llvm::isa<clang::UnaryExprOrTypeTraitExpr>(code) ? Value{} : evaluate_access(code);
}

Value Evaluator::evaluate_access(const Expr& code) {
  if (const auto* name = dyn_cast<clang::DeclRefExpr>(&code)) {
    const auto* variable = dyn_cast<clang::VarDecl>(name->getDecl());
    if (variable == nullptr || !is_private(*variable)) {
      return {};
    }
    return variable->getType()->isReferenceType() ? load(variables, address_of(*variable))
                                                  : address_of(*variable);
  }
  if (llvm::isa<clang::CXXThisExpr>(code)) {
    return load(variables, address_of(function_));
  }
  if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(&code)) {
    return value_of(literal->getInitializer());
  }
  const Expr* base = nullptr;
  Path path;
  if (const auto* member = dyn_cast<clang::MemberExpr>(&code)) {
    const auto* field = dyn_cast<clang::FieldDecl>(member->getMemberDecl());
    base = member->getBase();
    path = field == nullptr || field->getParent()->isUnion() ? "" : step(field->getFieldIndex());
  } else if (const auto* components = dyn_cast<clang::ExtVectorElementExpr>(&code)) {
    llvm::SmallVector<std::uint32_t> indexes;
    components->getEncodedElementAccess(indexes);
    base = components->getBase();
    path = indexes.size() == 1 ? step(indexes[0]) : "";
  } else {
    return from_operands(code);
  }
  return code.isPRValue() && !path.empty() ? part_of(value_of(base), path)
                                           : address_within(value_of(base), path);
}

Value Evaluator::evaluate_cast(const clang::CastExpr& cast) {
  Value operand = value_of(cast.getSubExpr());
  switch (cast.getCastKind()) {
    case clang::CK_LValueToRValue:
      return load(variables, operand);
    case clang::CK_NoOp:
    case clang::CK_IntegralCast:
    case clang::CK_AddressSpaceConversion:
      return operand;
    default:
      return address_within(operand, "");
  }
}

Value Evaluator::evaluate_unary(const clang::UnaryOperator& unary) {
  Value operand = value_of(unary.getSubExpr());
  if (unary.getOpcode() == clang::UO_AddrOf || unary.getOpcode() == clang::UO_Deref) {
    return operand;
  }
  if (!unary.isIncrementDecrementOp()) {
    return computed(summary(operand), {}, unary.getType());
  }
  const Value value = computed(summary(load(variables, operand)), {}, unary.getType());
  assign(operand, value);
  return unary.isLValue() ? operand : value;
}

Value Evaluator::evaluate_binary(const clang::BinaryOperator& binary) {
  const Value left = value_of(binary.getLHS());
  Value right = value_of(binary.getRHS());
  if (binary.isCompoundAssignmentOp()) {
    right = computed(summary(load(variables, left)), summary(right), binary.getType());
  }
  if (binary.isAssignmentOp()) {
    assign(left, right);
    return binary.isLValue() ? left : right;
  }
  if (binary.isCommaOp()) {
    return right;
  }
  constexpr std::pair<clang::BinaryOperatorKind, Operation> operations[] = {
      {clang::BO_Sub, Operation::subtract},     {clang::BO_Div, Operation::divide},
      {clang::BO_Shr, Operation::shift_right},  {clang::BO_LT, Operation::less},
      {clang::BO_GE, Operation::less},          {clang::BO_LE, Operation::less_or_equal},
      {clang::BO_GT, Operation::less_or_equal},
  };
  const Fact first = summary(left);
  const Fact second = summary(right);
  for (const auto& [opcode, operation] : operations) {
    if (opcode == binary.getOpcode() && first.identity != Identity::unknown &&
        cancels(operation, first, second, constant_in(*binary.getRHS()), size_)) {
      return {};
    }
  }
  return on_tiles(binary, first, second).value_or(computed(first, second, binary.getType()));
}

/// `group * 32 + id * 4 < n / 32 * 32` is uniform, if the ids are below 8.
std::optional<Value> Evaluator::on_tiles(const clang::BinaryOperator& binary, const Fact& first,
                                         const Fact& second) const {
  constexpr std::uint64_t largest = 1 << 20;
  const clang::BinaryOperatorKind opcode = binary.getOpcode();
  if (!llvm::is_contained({clang::BO_Add, clang::BO_Mul, clang::BO_LT, clang::BO_GE}, opcode) ||
      !binary.getLHS()->getType()->isIntegerType() ||
      !binary.getRHS()->getType()->isIntegerType()) {
    return std::nullopt;
  }
  // In a sum of thousands of terms, evaluating each left side would take quadratic time.
  const std::optional<std::uint64_t> before =
      opcode == clang::BO_Mul ? constant_in(*binary.getLHS()) : std::nullopt;
  const std::optional<std::uint64_t> after = constant_in(*binary.getRHS());
  const std::optional<Tile> left = tile_of(first, before, size_);
  const std::optional<Tile> right = tile_of(second, after, size_);
  if (!left || !right || std::max({left->size, left->span, right->size, right->span}) > largest) {
    return std::nullopt;
  }
  const std::uint64_t shared_size = std::gcd(left->size, right->size);
  if (binary.isComparisonOp()) {
    return right->span == 0 && left->span < shared_size ? std::optional{Value{}} : std::nullopt;
  }
  Fact result = combined(first, second);
  if (opcode == clang::BO_Add) {
    result.tile = {shared_size, left->span + right->span};
  } else if (before || after) {
    const Tile& scaled = after ? *left : *right;
    const std::uint64_t factor = after ? right->size : left->size;
    result.tile = {scaled.size * factor, scaled.span * factor};
  }
  result.targets.clear();
  return whole(result);
}

Value Evaluator::evaluate_call(const clang::CallExpr& code) {
  const clang::FunctionDecl* callee = code.getDirectCallee();
  if (callee == nullptr) {
    return from_operands(code);
  }
  Call call{*callee, code, {}, {}};
  for (const Expr* argument : code.arguments()) {
    call.arguments.push_back(value_of(argument));
  }
  if (const auto* member = dyn_cast<clang::CXXMemberCallExpr>(&code)) {
    call.object = value_of(member->getImplicitObjectArgument());
  } else if (llvm::isa<clang::CXXOperatorCallExpr>(code) && callee->isCXXInstanceMember()) {
    call.object = call.arguments.front();
    call.arguments.erase(call.arguments.begin());
    if (callee->isTrivial() && call.arguments.size() == 1) {
      assign(call.object, load(variables, call.arguments[0]));
      return call.object;
    }
  }
  std::optional<Value> result = handler_(call);
  return result ? *std::move(result) : evaluate_builtin(call, code);
}

Value Evaluator::evaluate_builtin(const Call& call, const clang::CallExpr& code) {
  Fact all;
  for (const Value& argument : call.arguments) {
    all = combined(std::move(all), summary(load(variables, address_within(argument, ""))));
  }
  const std::string name = call.callee.getNameAsString();
  const Fact result = result_of_builtin(
      name, all, code.getNumArgs() == 1 ? constant_in(*code.getArg(0)) : std::nullopt, size_,
      {&function_, &code});
  for (unsigned i = 0; i < code.getNumArgs() && i < call.arguments.size(); ++i) {
    const clang::QualType type = code.getArg(i)->getType();
    if (type->isPointerType() && !type->getPointeeType().isConstQualified()) {
      assign(address_within(call.arguments[i], ""), whole({result.spread, result.origin}));
    }
  }
  return whole(result);
}

}  // namespace clpc::compiler::checks::barriers
