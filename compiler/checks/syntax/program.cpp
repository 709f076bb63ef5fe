#include "compiler/checks/syntax/program.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>

#include <set>

#include "compiler/checks/syntax/listeners.hpp"
#include "compiler/frontend/built_in.hpp"

namespace clpc::compiler::checks {
namespace {

using clang::FunctionDecl;
using clang::LangAS;
using clang::Stmt;
using clang::ValueDecl;
using clang::VarDecl;
using llvm::dyn_cast;

/// The definition in the declaration's own file, or null.
const ValueDecl* own_definition(const ValueDecl& declaration) {
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
    const FunctionDecl* definition = nullptr;
    return function->hasBody(definition) ? definition : nullptr;
  }
  for (const VarDecl* each : llvm::cast<VarDecl>(declaration).redecls()) {
    if (each->isThisDeclarationADefinition() == VarDecl::Definition) {
      return each;
    }
  }
  return llvm::cast<VarDecl>(declaration).getActingDefinition();
}

bool is_exported(const ValueDecl& definition) {
  const auto* function = dyn_cast<FunctionDecl>(&definition);
  const clang::ASTContext& context = definition.getASTContext();
  return clang::GVA_StrongExternal ==
         (function != nullptr ? context.GetGVALinkageForFunction(function)
                              : context.GetGVALinkageForVariable(llvm::cast<VarDecl>(&definition)));
}

/// Tells overloads apart, and is the same in every file.
std::string link_name(const ValueDecl& declaration) {
  const auto* function = dyn_cast<FunctionDecl>(&declaration);
  const bool mangled = function != nullptr &&
                       (function->hasAttr<clang::OverloadableAttr>() || !function->isExternC());
  return declaration.getQualifiedNameAsString() +
         (mangled ? function->getType().getCanonicalType().getAsString() : "");
}

const ValueDecl* mentioned_in(const Stmt& code) {
  const ValueDecl* target = nullptr;
  if (const auto* name = dyn_cast<clang::DeclRefExpr>(&code)) {
    target = name->getDecl();
  } else if (const auto* member = dyn_cast<clang::MemberExpr>(&code)) {
    target = member->getMemberDecl();
  } else if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(&code)) {
    target = construction->getConstructor();
  }
  if (const auto* variable = llvm::dyn_cast_or_null<VarDecl>(target)) {
    const LangAS space = variable->getType().getAddressSpace();
    return variable->hasGlobalStorage() || space == LangAS::opencl_local ? target : nullptr;
  }
  return llvm::isa_and_nonnull<FunctionDecl>(target) && !is_builtin(*target) ? target : nullptr;
}

/// The child that a constant condition keeps from running, as in `if (USE_TABLE) ...`.
const Stmt* dead_child(const Stmt& code, const clang::ASTContext& context) {
  const auto choose = [&](const clang::Expr* condition, const Stmt* if_true, const Stmt* if_false) {
    bool value = false;
    const bool known = condition != nullptr && !condition->isValueDependent() &&
                       condition->getType()->isScalarType() &&
                       condition->EvaluateAsBooleanCondition(value, context);
    return !known ? nullptr : value ? if_false : if_true;
  };
  if (const auto* branch = dyn_cast<clang::IfStmt>(&code)) {
    return choose(branch->getCond(), branch->getThen(), branch->getElse());
  }
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(&code)) {
    return choose(choice->getCond(), choice->getTrueExpr(), choice->getFalseExpr());
  }
  const auto* both = dyn_cast<clang::BinaryOperator>(&code);
  if (both == nullptr || !both->isLogicalOp()) {
    return nullptr;
  }
  return both->getOpcode() == clang::BO_LAnd ? choose(both->getLHS(), both->getRHS(), nullptr)
                                             : choose(both->getLHS(), nullptr, both->getRHS());
}

}  // namespace

Program::Program(const std::vector<clang::ASTContext*>& units) {
  for (const clang::ASTContext* unit : units) {
    add_scope(*unit->getTranslationUnitDecl());
  }
  // The list grows on the way.
  for (std::size_t i = 0; i < definitions_.size(); ++i) {
    add_references(i, definitions_[i].code);
    if (const auto* constructor =
            dyn_cast<clang::CXXConstructorDecl>(definitions_[i].declaration)) {
      for (const clang::CXXCtorInitializer* member : constructor->inits()) {
        add_references(i, member->getInit());
      }
    }
  }
}

void Program::add(const ValueDecl& declaration) {
  if (indexes_.emplace(&declaration, definitions_.size()).second) {
    const auto* variable = dyn_cast<VarDecl>(&declaration);
    definitions_.push_back(
        {&declaration, variable != nullptr ? variable->getInit() : declaration.getBody(), {}});
  }
}

void Program::add_scope(const clang::Decl& scope) {
  for (const clang::Decl* each : llvm::cast<clang::DeclContext>(scope).decls()) {
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(each)) {
      add_scope(*each);
    }
    const auto* declaration = dyn_cast<ValueDecl>(each);
    if (!llvm::isa<FunctionDecl, VarDecl>(each) || each->isTemplated() || is_builtin(*each) ||
        own_definition(*declaration) != declaration) {
      continue;
    }
    add(*declaration);
    if (each->isInvalidDecl()) {
      continue;
    }
    if (each->hasAttr<clang::DeviceKernelAttr>()) {
      kernels_.push_back(llvm::cast<FunctionDecl>(each));
    }
    if (is_exported(*declaration)) {
      const auto [earlier, fresh] = exported_.emplace(link_name(*declaration), declaration);
      if (!fresh) {
        clashes_.emplace_back(earlier->second, declaration);
      }
    }
  }
}

void Program::add_references(std::size_t index, const Stmt* code) {
  const clang::ASTContext& context = definitions_[index].declaration->getASTContext();
  std::set<const Stmt*> dead;
  walk(code, [&](const Stmt& each) {
    if (dead.contains(&each) || llvm::isa<clang::UnaryExprOrTypeTraitExpr>(each)) {
      return false;
    }
    if (const Stmt* child = dead_child(each, context)) {
      dead.insert(child);
    }
    if (const ValueDecl* mentioned = mentioned_in(each)) {
      const ValueDecl* definition = resolve(*mentioned);
      if (definition != nullptr) {
        add(*definition);
      }
      definitions_[index].references.push_back(
          {definition != nullptr ? definition : mentioned, &each});
    }
    return true;
  });
}

const ValueDecl* Program::resolve(const ValueDecl& declaration) const {
  if (const ValueDecl* definition = own_definition(declaration)) {
    return definition;
  }
  if (is_builtin(declaration) || !declaration.isExternallyVisible()) {
    return nullptr;
  }
  const auto other = exported_.find(link_name(declaration));
  return other != exported_.end() ? other->second : nullptr;
}

const Definition* Program::definition_of(const ValueDecl& declaration) const {
  const auto index = indexes_.find(resolve(declaration));
  return index != indexes_.end() ? &definitions_[index->second] : nullptr;
}

std::vector<const Definition*> Program::reached_from(std::vector<const ValueDecl*> roots) const {
  std::vector<const Definition*> reached;
  std::set<const Definition*> seen;
  for (std::size_t i = 0; i < roots.size(); ++i) {
    const Definition* definition = definition_of(*roots[i]);
    if (definition != nullptr && seen.insert(definition).second) {
      reached.push_back(definition);
      for (const Reference& reference : definition->references) {
        roots.push_back(reference.target);
      }
    }
  }
  return reached;
}

std::vector<const Definition*> Program::emitted() const {
  std::vector<const ValueDecl*> roots{kernels_.begin(), kernels_.end()};
  for (const auto& [name, definition] : exported_) {
    roots.push_back(definition);
  }
  return reached_from(std::move(roots));
}

bool Program::exports(const ValueDecl& declaration) const {
  return exported_.contains(link_name(declaration));
}

bool is_builtin(const clang::Decl& declaration) {
  const clang::Decl& first = *declaration.getCanonicalDecl();
  const auto* function = dyn_cast<FunctionDecl>(&first);
  const clang::ASTContext& context = first.getASTContext();
  if (function != nullptr && function->hasBody()) {
    return false;
  }
  // Clang declares some, such as `to_global`, again for each call's address spaces, as a user
  // would.
  const unsigned id = function != nullptr && function->getIdentifier() != nullptr
                          ? function->getIdentifier()->getBuiltinID()
                          : 0;
  return first.isImplicit() || is_built_in(context.getSourceManager(), first.getLocation()) ||
         (id != 0 && !context.BuiltinInfo.isPredefinedLibFunction(id));
}

Location locate(const clang::Decl& owner, clang::SourceLocation place) {
  return locate(owner.getASTContext().getSourceManager(), place);
}

Location locate(const clang::Decl& declaration) {
  return locate(declaration, declaration.getLocation());
}

std::string name_of(const clang::NamedDecl& declaration) {
  return "'" + declaration.getNameAsString() + "'";
}

void walk(const Stmt* code, const std::function<bool(const Stmt&)>& visit) {
  // With a list, since generated code has expressions that are thousands of operators deep.
  std::vector<const Stmt*> pending{code};
  while (!pending.empty()) {
    const Stmt* next = pending.back();
    pending.pop_back();
    if (next != nullptr && visit(*next)) {
      const auto first = static_cast<std::ptrdiff_t>(pending.size());
      pending.insert(pending.end(), next->child_begin(), next->child_end());
      std::reverse(pending.begin() + first, pending.end());
    }
  }
}

bool is_always_inlined(const clang::Decl& declaration) {
  return declaration.hasAttr<clang::AlwaysInlineAttr>();
}

std::array<std::uint64_t, 3> required_size(const FunctionDecl& kernel) {
  const auto* size = kernel.getAttr<clang::ReqdWorkGroupSizeAttr>();
  if (size == nullptr) {
    return {};
  }
  const auto side = [&](const clang::Expr* value) {
    return value->EvaluateKnownConstInt(kernel.getASTContext()).getZExtValue();
  };
  return {side(size->getXDim()), side(size->getYDim()), side(size->getZDim())};
}

}  // namespace clpc::compiler::checks
