#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include <set>

#include "compiler/checks/syntax/program.hpp"

namespace clpc::compiler::checks {
namespace {

using clang::BinaryOperator;
using clang::Expr;
using llvm::dyn_cast;

bool is_double(clang::QualType type) {
  return type->isSpecificBuiltinType(clang::BuiltinType::Double);
}

bool is_real(const Expr& value) {
  return value.getType()->isRealFloatingType();
}

/// The operands, if an operand of type `double` would make this operation a `double` one.
std::vector<const Expr*> widened_operands(const Expr& value) {
  if (const auto* binary = dyn_cast<BinaryOperator>(&value)) {
    if (is_real(*binary->getRHS()) && binary->getOpcode() != clang::BO_Assign &&
        !binary->isCommaOp() && !binary->isLogicalOp()) {
      return {binary->getLHS(), binary->getRHS()};
    }
  } else if (!is_real(value)) {
    return {};
  } else if (const auto* sign = dyn_cast<clang::UnaryOperator>(&value)) {
    if (sign->isArithmeticOp()) {
      return {sign->getSubExpr()};
    }
  } else if (const auto* choice = dyn_cast<clang::ConditionalOperator>(&value)) {
    return {choice->getTrueExpr(), choice->getFalseExpr()};
  } else if (const auto* call = dyn_cast<clang::CallExpr>(&value)) {
    if (is_double(call->getType()) && call->getDirectCallee() != nullptr &&
        is_builtin(*call->getDirectCallee()) && call->getNumArgs() != 0 &&
        !call->getDirectCallee()->getName().starts_with("convert_") &&
        !call->getDirectCallee()->getName().starts_with("as_")) {
      return {call->arg_begin(), call->arg_end()};
    }
  }
  return {};
}

/// A whole formula of floating-point operations, by what its leaves are.
struct Formula {
  std::vector<const clang::FloatingLiteral*> literals;
  bool has_float = false;
  /// The author asked for `double`.
  bool has_double = false;
  /// Some arithmetic is left for the device to do.
  bool computes = false;
};

class ExpressionChecker {
 public:
  ExpressionChecker(const Definition& definition, const Profile& profile, Findings& findings)
      : owner_{*definition.declaration}, context_{owner_.getASTContext()}, findings_{findings} {
    const bool wraps = std::ranges::count(profile.device.faults, "wrapping-loop") != 0;
    walk(definition.code, [&](const clang::Stmt& code) {
      if (const auto* value = dyn_cast<Expr>(&code)) {
        check_literals(*value);
        check_index(*value);
      } else if (const auto* loop = dyn_cast<clang::ForStmt>(&code); loop != nullptr && wraps) {
        check_loop(*loop);
      }
      return true;
    });
  }

 private:
  bool is_constant(const Expr& value) const {
    return !value.isValueDependent() && value.isEvaluatable(context_);
  }

  Formula read_formula(const Expr& root) {
    Formula formula;
    // With each operand, whether arithmetic is done on it.
    std::vector<std::pair<const Expr*, bool>> pending{{&root, false}};
    while (!pending.empty()) {
      const Expr& value = *pending.back().first->IgnoreParenImpCasts();
      const bool computed = pending.back().second;
      pending.pop_back();
      const std::vector<const Expr*> operands = widened_operands(value);
      const auto* binary = dyn_cast<BinaryOperator>(&value);
      const auto* literal = dyn_cast<clang::FloatingLiteral>(&value);
      if (!operands.empty() && (&value == &root || binary == nullptr || is_real(value))) {
        within_formula_.insert(&value);
        const bool computes =
            binary != nullptr ? !binary->isComparisonOp() : llvm::isa<clang::CallExpr>(value);
        for (const Expr* operand : operands) {
          pending.emplace_back(operand, computed || computes);
        }
      } else if (literal != nullptr && lacks_suffix(*literal, context_)) {
        formula.literals.push_back(literal);
      } else {
        formula.has_double = formula.has_double || is_double(value.getType());
        formula.has_float = formula.has_float || is_real(value);
        formula.computes = formula.computes || (computed && !is_constant(value));
      }
    }
    return formula;
  }

  static bool fits_float(const clang::FloatingLiteral* literal) {
    bool lost = false;
    literal->getValue().convert(llvm::APFloat::IEEEsingle(), llvm::APFloat::rmNearestTiesToEven,
                                &lost);
    return !lost;
  }

  void check_literals(const Expr& value) {
    if (const auto* cast = dyn_cast<clang::CastExpr>(&value);
        cast != nullptr && is_double(cast->getSubExpr()->getType()) &&
        !is_double(cast->getType())) {
      narrowed_.emplace(cast->getSubExpr()->IgnoreParens(), cast->getType());
    }
    if (within_formula_.contains(&value) || widened_operands(value).empty()) {
      return;
    }
    const Formula formula = read_formula(value);
    const auto narrowed = narrowed_.find(&value);
    const bool stays_double = is_double(value.getType()) && narrowed == narrowed_.end();
    const bool is_float = formula.has_float || is_real(value) ||
                          (narrowed != narrowed_.end() && narrowed->second->isRealFloatingType());
    const bool ends_as_integer = narrowed != narrowed_.end() && narrowed->second->isIntegerType();
    if (formula.has_double || stays_double || !is_float ||
        (ends_as_integer && !formula.has_float)) {
      return;
    }
    const auto* binary = dyn_cast<BinaryOperator>(&value);
    const bool compares = binary != nullptr && binary->isComparisonOp() && !is_constant(value);
    for (const clang::FloatingLiteral* literal : formula.literals) {
      // Comparing with a number that `float` holds exactly comes out the same either way.
      if (formula.computes || (compares && !fits_float(literal))) {
        report_literal(*literal);
      }
    }
  }

  /// A literal in the program's own macro is reported there, once for all uses.
  void report_literal(const clang::FloatingLiteral& literal) {
    const clang::SourceManager& sources = context_.getSourceManager();
    const clang::SourceLocation spelled = sources.getSpellingLoc(literal.getLocation());
    Location location = locate(owner_, spelled);
    if (location.line == 0 || sources.isInSystemHeader(spelled)) {
      location = locate(owner_, literal.getLocation());
    }
    findings_.push_back({"double-literal", location,
                         "this constant is a 'double', so the 'float' arithmetic around it is done "
                         "in 'double' on the devices that have it"});
  }

  /// Clang checks the indexes of arrays, but not those of vectors.
  void check_index(const Expr& value) {
    const auto* element = dyn_cast<clang::ArraySubscriptExpr>(&value);
    const auto* vector =
        element != nullptr ? element->getLHS()->getType()->getAs<clang::VectorType>() : nullptr;
    Expr::EvalResult index;
    if (vector != nullptr && element->getRHS()->EvaluateAsInt(index, context_) &&
        index.Val.getInt().getLimitedValue() >= vector->getNumElements()) {
      findings_.push_back({"array-bounds", locate(owner_, element->getExprLoc()),
                           "index " + llvm::toString(index.Val.getInt(), 10) +
                               " is outside a vector of " +
                               std::to_string(vector->getNumElements()) + " components"});
    }
  }

  /// `for (uint i = 0; i <= n; ++i) *out++ = i;`, whose counter may wrap before the loop ends.
  void check_loop(const clang::ForStmt& loop) {
    const auto* test = loop.getCond() != nullptr
                           ? dyn_cast<BinaryOperator>(loop.getCond()->IgnoreParenImpCasts())
                           : nullptr;
    if (test == nullptr || test->getOpcode() != clang::BO_LE || is_constant(*test->getRHS())) {
      return;
    }
    const clang::QualType counter = test->getLHS()->IgnoreParenImpCasts()->getType();
    bool moves_pointer = false;
    walk(&loop, [&](const clang::Stmt& code) {
      const auto* step = dyn_cast<clang::UnaryOperator>(&code);
      if (llvm::isa<clang::CompoundAssignOperator>(code) ||
          (step != nullptr && step->isIncrementDecrementOp())) {
        moves_pointer = moves_pointer || llvm::cast<Expr>(code).getType()->isPointerType();
      }
      return true;
    });
    if (moves_pointer && counter->isUnsignedIntegerType() && context_.getTypeSize(counter) <= 32) {
      findings_.push_back({"wrapping-loop", locate(owner_, test->getExprLoc()),
                           "the device's compiler may run this loop too many times: it moves a "
                           "pointer, and its unsigned counter has an inclusive bound"});
    }
  }

  const clang::ValueDecl& owner_;
  const clang::ASTContext& context_;
  Findings& findings_;
  std::set<const Expr*> within_formula_;
  /// Values of type `double`, with the type that they are converted to.
  std::map<const Expr*, clang::QualType> narrowed_;
};

}  // namespace

bool lacks_suffix(const clang::FloatingLiteral& literal, const clang::ASTContext& context) {
  const clang::SourceManager& sources = context.getSourceManager();
  llvm::SmallString<32> buffer;
  const llvm::StringRef spelling = clang::Lexer::getSpelling(
      sources.getSpellingLoc(literal.getLocation()), buffer, sources, context.getLangOpts());
  return !spelling.empty() && !spelling.ends_with_insensitive("f16") &&
         (llvm::isDigit(spelling.back()) || spelling.back() == '.');
}

void check_expressions(const Program& program, const Profile& profile, Findings& findings) {
  for (const Definition& definition : program.definitions()) {
    const ExpressionChecker checker{definition, profile, findings};
  }
}

}  // namespace clpc::compiler::checks
