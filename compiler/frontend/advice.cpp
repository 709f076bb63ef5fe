#include "compiler/frontend/advice.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/DiagnosticSema.h>

namespace clpc::compiler {

std::string advice_on(const clang::Diagnostic& diagnostic) {
  if (diagnostic.getID() != clang::diag::err_bad_kernel_param_type ||
      diagnostic.getArgKind(0) != clang::DiagnosticsEngine::ak_qualtype) {
    return {};
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how Clang stores arguments.
  const void* stored = reinterpret_cast<void*>(diagnostic.getRawArg(0));
  const auto type = clang::QualType::getFromOpaquePtr(stored);
  const auto* instance = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(
      type->getPointeeCXXRecordDecl());
  if (instance == nullptr || instance->hasDefinition()) {
    return {};
  }
  const std::string name = type->getPointeeType().getUnqualifiedType().getAsString(
      instance->getASTContext().getPrintingPolicy());
  return "'" + name + "' is not instantiated yet; put 'static_assert(sizeof(" + name +
         "));' before the kernel";
}

}  // namespace clpc::compiler
