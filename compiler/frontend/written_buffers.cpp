#include "compiler/frontend/written_buffers.hpp"

#include <clang/AST/Expr.h>

#include <map>
#include <optional>

namespace clpc::compiler {
namespace {

using clang::Expr;
using llvm::dyn_cast;

/// A variable, or a member of any object of its type.
using Holder = const clang::ValueDecl*;

Holder holder_named(const Expr& place) {
  if (const auto* variable = dyn_cast<clang::DeclRefExpr>(place.IgnoreParens())) {
    return variable->getDecl();
  }
  const auto* member = dyn_cast<clang::MemberExpr>(place.IgnoreParens());
  return member != nullptr ? member->getMemberDecl() : nullptr;
}

/// What the code of a kernel does with pointers, in no order.
class PointerUses {
 public:
  explicit PointerUses(const clang::FunctionDecl& kernel) : context_{kernel.getASTContext()} {
    see_function(kernel);
  }

  std::multimap<Holder, const Expr*> assignments;
  /// By the parameter that takes them.
  std::multimap<Holder, const Expr*> arguments;
  /// Places that are assigned to, and pointers that built-ins write through.
  std::vector<const Expr*> writes;

 private:
  void see_function(const clang::FunctionDecl& function) {
    if (functions_.insert(&function).second) {
      std::vector<const clang::Stmt*> pending{function.getBody()};
      while (!pending.empty()) {
        const clang::Stmt* code = pending.back();
        pending.pop_back();
        if (code != nullptr) {
          see(*code);
          add_live_parts(*code, pending);
        }
      }
    }
  }

  void add_live_parts(const clang::Stmt& code, std::vector<const clang::Stmt*>& parts) const {
    const auto* choice = dyn_cast<clang::IfStmt>(&code);
    if (bool holds = false; choice != nullptr && choice->getCond() != nullptr &&
                            choice->getCond()->EvaluateAsBooleanCondition(holds, context_)) {
      parts.push_back(holds ? choice->getThen() : choice->getElse());
    } else {
      parts.insert(parts.end(), code.child_begin(), code.child_end());
    }
  }

  void see(const clang::Stmt& code) {
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(&code);
        binary != nullptr && binary->isAssignmentOp()) {
      writes.push_back(binary->getLHS());
      if (!binary->isCompoundAssignmentOp()) {
        assignments.emplace(holder_named(*binary->getLHS()), binary->getRHS());
      }
    } else if (const auto* unary = dyn_cast<clang::UnaryOperator>(&code);
               unary != nullptr && unary->isIncrementDecrementOp()) {
      writes.push_back(unary->getSubExpr());
    } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(&code)) {
      for (const clang::Decl* each : declarations->decls()) {
        if (const auto* variable = dyn_cast<clang::VarDecl>(each);
            variable != nullptr && variable->hasInit()) {
          assignments.emplace(variable, variable->getInit());
        }
      }
    } else if (const auto* list = dyn_cast<clang::InitListExpr>(&code);
               list != nullptr && list->getType()->isStructureType()) {
      for (const auto [field, value] :
           llvm::zip(list->getType()->getAsRecordDecl()->fields(), list->inits())) {
        assignments.emplace(field, value);
      }
    } else if (const auto* call = dyn_cast<clang::CallExpr>(&code);
               call != nullptr && call->getDirectCallee() != nullptr &&
               !call->getDirectCallee()->isOverloadedOperator()) {
      see_call(*call, *call->getDirectCallee());
    }
  }

  void see_call(const clang::CallExpr& call, const clang::FunctionDecl& callee) {
    const clang::FunctionDecl* definition = callee.getDefinition();
    const bool is_writing_builtin = definition == nullptr && callee.isImplicit() &&
                                    !callee.getNameAsString().starts_with("atomic_load");
    for (const auto [parameter, argument] :
         llvm::zip((definition != nullptr ? *definition : callee).parameters(), call.arguments())) {
      const clang::QualType type = parameter->getType();
      if (definition != nullptr) {
        arguments.emplace(parameter, argument);
      } else if (is_writing_builtin && type->isPointerType() &&
                 !type->getPointeeType().isConstQualified()) {
        writes.push_back(argument);
      }
    }
    if (definition != nullptr) {
      see_function(*definition);
    }
  }

  const clang::ASTContext& context_;
  std::set<const clang::FunctionDecl*> functions_;
};

/// Traces pointers back to the kernel's parameters.
class BufferTracer {
  /// Nothing for a pointer that comes from the holder that is being traced, as in `p = p + 1`.
  using Origins = std::optional<ParameterSet>;

 public:
  BufferTracer(const clang::FunctionDecl& kernel, const PointerUses& uses)
      : kernel_{kernel}, uses_{uses} {}

  /// The buffers that a pointer points into, or that a place lies in.
  Origins origins(const Expr& whole) {
    const Expr* part = whole.IgnoreParens();
    while (const Expr* inner = same_memory(*part)) {
      part = inner->IgnoreParens();
    }
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(part)) {
      ParameterSet either = origins(*choice->getTrueExpr()).value_or(ParameterSet{});
      either.merge(origins(*choice->getFalseExpr()).value_or(ParameterSet{}));
      return either;
    }
    // What is left of these two is the reading of a pointer, with or without a step.
    if (const auto* load = dyn_cast<clang::CastExpr>(part)) {
      return held_by(holder_named(*load->getSubExpr()));
    }
    if (const auto* step = dyn_cast<clang::UnaryOperator>(part)) {
      return held_by(holder_named(*step->getSubExpr()));
    }
    const Holder named = holder_named(*part);
    return held_by(named != nullptr && named->getType()->isReferenceType() ? named : nullptr);
  }

 private:
  /// The operand that is in, or points into, the same buffer. Null if there is none.
  static const Expr* same_memory(const Expr& value) {
    if (const auto* cast = dyn_cast<clang::CastExpr>(&value)) {
      return cast->getCastKind() != clang::CK_LValueToRValue ? cast->getSubExpr() : nullptr;
    }
    if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(&value)) {
      return element->getBase();
    }
    if (const auto* member = dyn_cast<clang::MemberExpr>(&value)) {
      return member->getBase();
    }
    if (const auto* components = dyn_cast<clang::ExtVectorElementExpr>(&value)) {
      return components->getBase();
    }
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(&value)) {
      return !unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
    }
    const auto* sum = dyn_cast<clang::BinaryOperator>(&value);
    if (sum != nullptr && sum->isAdditiveOp() && sum->getType()->isPointerType()) {
      return sum->getLHS()->getType()->isPointerType() ? sum->getLHS() : sum->getRHS();
    }
    return nullptr;
  }

  /// The order of assignments is not known, so they must all agree.
  Origins held_by(Holder holder) {
    if (holder == nullptr) {
      return ParameterSet{};
    }
    if (const auto [known, fresh] = traced_.try_emplace(holder); !fresh) {
      return known->second;
    }
    Origins found = passed_to(holder);
    for (const auto& [name, value] : llvm::make_range(uses_.assignments.equal_range(holder))) {
      if (const Origins assigned = origins(*value)) {
        found = !found || found == assigned ? assigned : ParameterSet{};
      }
    }
    traced_[holder] = found.value_or(ParameterSet{});
    return traced_[holder];
  }

  Origins passed_to(Holder holder) {
    const auto* parameter = dyn_cast<clang::ParmVarDecl>(holder);
    if (parameter == nullptr) {
      return std::nullopt;
    }
    ParameterSet all;
    if (parameter->getDeclContext() == &kernel_) {
      all.insert(parameter);
    }
    for (const auto& [name, value] : llvm::make_range(uses_.arguments.equal_range(holder))) {
      all.merge(origins(*value).value_or(ParameterSet{}));
    }
    return all;
  }

  const clang::FunctionDecl& kernel_;
  const PointerUses& uses_;
  std::map<Holder, Origins> traced_;
};

}  // namespace

ParameterSet find_written_buffers(const clang::FunctionDecl& kernel) {
  const PointerUses uses{kernel};
  BufferTracer tracer{kernel, uses};
  ParameterSet written;
  for (const Expr* place : uses.writes) {
    written.merge(tracer.origins(*place).value_or(ParameterSet{}));
  }
  return written;
}

}  // namespace clpc::compiler
