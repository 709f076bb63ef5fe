#include "compiler/frontend/code_generation.hpp"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>

#include "base/failure.hpp"
#include "compiler/frontend/built_in.hpp"
#include "compiler/frontend/invocation.hpp"

namespace clpc::compiler {
namespace {

using Undefined = llvm::SetVector<const clang::Decl*>;

/// Reports each use of the given declarations.
class UseReporter : public clang::DynamicRecursiveASTVisitor {
 public:
  UseReporter(const Undefined& undefined, clang::DiagnosticsEngine& diagnostics)
      : undefined_{undefined}, diagnostics_{diagnostics} {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitDeclRefExpr(clang::DeclRefExpr* use) override {
    return check(use->getDecl(), use->getLocation());
  }

  bool VisitMemberExpr(clang::MemberExpr* use) override {
    return check(use->getMemberDecl(), use->getMemberLoc());
  }

  bool VisitCXXConstructExpr(clang::CXXConstructExpr* use) override {
    return check(use->getConstructor(), use->getLocation());
  }

  /// Always true, so that the visit goes on.
  bool check(const clang::NamedDecl* declaration, clang::SourceLocation place) {
    if (undefined_.contains(declaration->getCanonicalDecl())) {
      diagnostics_.Report(place, diagnostics_.getCustomDiagID(
                                     clang::DiagnosticsEngine::Error,
                                     "%select{variable|function}0 %1 is used but never defined"))
          << (llvm::isa<clang::FunctionDecl>(declaration) ? 1 : 0) << declaration;
    }
    return true;
  }

 private:
  const Undefined& undefined_;
  clang::DiagnosticsEngine& diagnostics_;
};

/// For Clang, `FP_CONTRACT ON` fuses only within a statement. For NVIDIA's compiler it is the same
/// as the default, which fuses across statements.
void take_contraction_on_for_default(clang::Preprocessor& preprocessor) {
  preprocessor.setTokenWatcher([](const clang::Token& token) {
    if (token.is(clang::tok::annot_pragma_fp_contract) &&
        reinterpret_cast<std::uintptr_t>(token.getAnnotationValue()) == clang::tok::OOS_ON) {
      // This is the parser's own token, and Clang has no other hook between pragma and parser.
      const_cast<clang::Token&>(token).setAnnotationValue(
          reinterpret_cast<void*>(clang::tok::OOS_DEFAULT));  // NOLINT(performance-no-int-to-ptr)
    }
  });
}

/// Nothing is linked to a program later, so what it lacks now would fail on the user's machine.
class WholeProgramAction : public clang::EmitLLVMOnlyAction {
 public:
  using EmitLLVMOnlyAction::EmitLLVMOnlyAction;

 protected:
  void ExecuteAction() override {
    if (getCompilerInstance().getTarget().getTriple().isNVPTX()) {
      take_contraction_on_for_default(getCompilerInstance().getPreprocessor());
    }
    EmitLLVMOnlyAction::ExecuteAction();
    clang::DiagnosticsEngine& diagnostics = getCompilerInstance().getDiagnostics();
    const Undefined undefined = diagnostics.hasErrorOccurred() ? Undefined{} : find_undefined();
    if (undefined.empty()) {
      return;
    }
    UseReporter reporter{undefined, diagnostics};
    reporter.TraverseAST(getCompilerInstance().getASTContext());
    if (!diagnostics.hasErrorOccurred()) {
      // A destructor has no call to point to.
      reporter.check(llvm::cast<clang::NamedDecl>(undefined[0]), undefined[0]->getLocation());
    }
  }

 private:
  Undefined find_undefined() {
    Undefined undefined;
    for (const llvm::GlobalObject& object : getCodeGenerator()->GetModule()->global_objects()) {
      if (!object.isDeclaration() || object.use_empty()) {
        continue;
      }
      const clang::Decl* declaration = getCodeGenerator()->GetDeclForMangledName(object.getName());
      if (declaration != nullptr && !is_builtin(*declaration->getCanonicalDecl())) {
        undefined.insert(declaration->getCanonicalDecl());
      }
    }
    return undefined;
  }

  bool is_builtin(const clang::Decl& declaration) const {
    return declaration.isImplicit() ||
           is_built_in(getCompilerInstance().getSourceManager(), declaration.getLocation());
  }
};

}  // namespace

std::unique_ptr<llvm::Module> generate_ir(const Input& input, const Environment& environment,
                                          const std::vector<std::string>& clang_options,
                                          llvm::LLVMContext& context, std::ostream& log) {
  WholeProgramAction action{&context};
  if (!run_code_generator(action, input, environment, clang_options, log)) {
    throw base::ReportedFailure{};
  }
  return action.takeModule();
}

}  // namespace clpc::compiler
