#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>

#include <set>

#include "compiler/checks/syntax/needs.hpp"
#include "compiler/checks/syntax/program.hpp"
#include "compiler/frontend/built_in.hpp"

namespace clpc::compiler::checks {
namespace {

using clang::QualType;
using llvm::dyn_cast;

/// Without arrays, vectors and `_Atomic` around it.
QualType scalar_in(QualType type) {
  type = QualType{type->getBaseElementTypeUnsafe(), 0}.getAtomicUnqualifiedType();
  const auto* vector = type->getAs<clang::VectorType>();
  return vector != nullptr ? vector->getElementType() : type;
}

class FeatureFinder {
 public:
  FeatureFinder(const Definition& definition, const Profile& profile, Findings& findings)
      : owner_{*definition.declaration},
        context_{owner_.getASTContext()},
        profile_{profile},
        findings_{findings} {
    see_declaration(owner_);
    walk(definition.code, [&](const clang::Stmt& code) { return see_code(code); });
  }

  const std::set<std::string_view>& noted() const { return noted_; }

 private:
  void note(const Need& need, clang::SourceLocation place, const std::string& subject = {}) {
    if (noted_.insert(need.any_of).second && !profile_.has_any(need.any_of)) {
      findings_.push_back({need.check, locate(owner_, place), message_for(need, subject)});
    }
  }

  /// `half` may be pointed to and stored anywhere, so it counts only as a value.
  void see_type(QualType type, clang::SourceLocation place, bool as_value) {
    if (type.isNull() || type->isDependentType()) {
      return;
    }
    const QualType scalar = scalar_in(type);
    if (scalar->isPointerType() || scalar->isReferenceType()) {
      see_type(scalar->getPointeeType(), place, false);
    } else if (const clang::RecordDecl* record = scalar->getAsRecordDecl()) {
      if (records_.insert(record).second) {
        for (const clang::FieldDecl* field : record->fields()) {
          see_type(field->getType(), place, false);
        }
      }
    } else if (scalar->isPipeType()) {
      note(need::pipes, place);
    } else if (const auto* builtin = scalar->getAs<clang::BuiltinType>()) {
      see_builtin_type(*builtin, place, as_value || type->isVectorType());
      if (type->isAtomicType() && context_.getTypeSize(scalar) == 64) {
        note(need::int64_atomics, place);
      }
    }
  }

  void see_builtin_type(const clang::BuiltinType& type, clang::SourceLocation place,
                        bool as_value) {
    if (type.getKind() == clang::BuiltinType::Double) {
      note(need::fp64, place);
    } else if (type.isHalfType() && as_value) {
      note(need::fp16, place);
    } else if (type.isInteger() && context_.getTypeSize(&type) == 64) {
      // With 64-bit addresses, size_t is such an integer on any device.
      if (profile_.environment.address_bits == 32) {
        note(need::int64, place);
      }
    } else if (type.isImageType()) {
      // Without images at all, the kind of image is beside the point.
      note(profile_.has_any(need::images.any_of)
               ? need_of_image(type.getName(context_.getPrintingPolicy()))
               : need::images,
           place);
    } else if (type.isQueueT()) {
      note(need::device_enqueue, place);
    }
  }

  void see_declaration(const clang::ValueDecl& declaration) {
    if (const auto* function = dyn_cast<clang::FunctionDecl>(&declaration)) {
      see_type(function->getReturnType(), function->getLocation(), true);
      for (const clang::ParmVarDecl* parameter : function->parameters()) {
        see_declaration(*parameter);
      }
    } else if (const auto* variable = dyn_cast<clang::VarDecl>(&declaration)) {
      see_type(variable->getType(), variable->getTypeSpecStartLoc(), true);
      if (variable->getType().getAddressSpace() == clang::LangAS::opencl_global &&
          !variable->getType()->isSamplerT()) {
        note(need::global_variables, variable->getLocation());
      }
    }
  }

  void see_call(const clang::CallExpr& call, const std::string& name) {
    BuiltinCall builtin{name, call.getNumArgs()};
    if (call.getNumArgs() != 0 && call.getArg(0)->getType()->isPointerType()) {
      // Without 64-bit atomics, Clang converts the pointer to fit the 32-bit function.
      const QualType pointee{
          call.getArg(0)->IgnoreParenImpCasts()->getType()->getPointeeOrArrayElementType(), 0};
      builtin.on_64_bits = !pointee->isIncompleteType() && context_.getTypeSize(pointee) == 64;
      builtin.on_atomic_type = pointee->isAtomicType();
    }
    for (const clang::Expr* argument : call.arguments()) {
      if (const auto* constant = dyn_cast<clang::DeclRefExpr>(argument->IgnoreParenImpCasts());
          constant != nullptr && is_builtin(*constant->getDecl())) {
        builtin.constants.push_back(constant->getDecl()->getNameAsString());
      }
    }
    for (const Need* need : needs_of_call(builtin)) {
      note(*need, call.getExprLoc(), name);
    }
  }

  /// A device without `double` takes the program's own literals as `float`, but has no `M_PI`.
  void see_literal(const clang::FloatingLiteral& literal) {
    const clang::SourceManager& sources = context_.getSourceManager();
    if (is_built_in(sources, sources.getSpellingLoc(literal.getLocation())) &&
        lacks_suffix(literal, context_)) {
      note(need::fp64, literal.getLocation());
    }
  }

  bool see_code(const clang::Stmt& code) {
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(&code)) {
      for (const clang::Decl* each : declarations->decls()) {
        if (const auto* variable = dyn_cast<clang::VarDecl>(each)) {
          see_declaration(*variable);
        }
      }
    }
    const auto* value = dyn_cast<clang::Expr>(&code);
    if (value == nullptr) {
      return true;
    }
    if (const auto* literal = dyn_cast<clang::FloatingLiteral>(value)) {
      see_literal(*literal);
    } else if (llvm::isa<clang::BlockExpr>(value)) {
      note(need::device_enqueue, value->getExprLoc());
    } else if (const auto* call = dyn_cast<clang::CallExpr>(value)) {
      const clang::FunctionDecl* callee = call->getDirectCallee();
      if (callee != nullptr && is_builtin(*callee)) {
        see_call(*call, callee->getNameAsString());
      }
    }
    // Implicit conversions follow from types that are written elsewhere, or are printf's.
    const auto* implicit = dyn_cast<clang::ImplicitCastExpr>(value);
    if (implicit != nullptr ? implicit->getCastKind() == clang::CK_LValueToRValue
                            : llvm::isa<clang::CallExpr, clang::ExplicitCastExpr,
                                        clang::CompoundLiteralExpr, clang::BinaryOperator>(value) &&
                                  !is_constant_arithmetic(*value)) {
      see_type(value->getType(), value->getExprLoc(), value->isPRValue());
    }
    return true;
  }

  bool is_constant_arithmetic(const clang::Expr& value) const {
    return llvm::isa<clang::BinaryOperator>(value) && value.getType()->isIntegerType() &&
           context_.getTypeSize(value.getType()) == 64 && profile_.environment.address_bits == 32 &&
           !value.isValueDependent() && value.isEvaluatable(context_);
  }

  const clang::ValueDecl& owner_;
  const clang::ASTContext& context_;
  const Profile& profile_;
  Findings& findings_;
  std::set<std::string_view> noted_;
  std::set<const clang::RecordDecl*> records_;
};

}  // namespace

void check_features(const Program& program, const Profile& profile, Findings& findings) {
  for (const Definition& definition : program.definitions()) {
    // A variable within a function is seen with that function.
    if (definition.declaration->getParentFunctionOrMethod() == nullptr ||
        llvm::isa<clang::FunctionDecl>(definition.declaration)) {
      const FeatureFinder finder{definition, profile, findings};
    }
  }
}

std::set<std::string> features_used(const Program& program, const Profile& profile) {
  std::set<std::string> used;
  for (const Definition& definition : program.definitions()) {
    Findings ignored;
    const FeatureFinder finder{definition, profile, ignored};
    for (const std::string_view names : finder.noted()) {
      used.emplace(names);
    }
  }
  return used;
}

}  // namespace clpc::compiler::checks
