#include "compiler/frontend/signatures.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Regex.h>

#include "compiler/frontend/type_reader.hpp"
#include "compiler/frontend/written_buffers.hpp"

namespace clpc::compiler {
namespace {

using clang::QualType;

/// The declaration as a person would write it: Clang prints `const __global float *__private x`.
std::string tidied(std::string text) {
  static const std::pair<llvm::Regex, const char*> rewrites[] = {
      {llvm::Regex{"(^|[ *&])__private( |$)"}, "\\1"},
      {llvm::Regex{"(^|[ *(])__(global|constant|local|read_only|write_only|read_write) "},
       "\\1\\2 "},
      {llvm::Regex{"^((const |volatile )+)(global|constant|local) "}, "\\3 \\1"},
      {llvm::Regex{"([^ *(]) ([*&]+)([^ *&)])"}, "\\1\\2 \\3"},
  };
  for (const auto& [regex, replacement] : rewrites) {
    while (regex.match(text)) {
      text = regex.sub(replacement, text);
    }
  }
  return text;
}

class SignatureReader {
 public:
  explicit SignatureReader(clang::ASTContext& context)
      : context_{context}, policy_{context.getPrintingPolicy()}, types_{context} {
    policy_.AnonymousTagLocations = false;
  }

  Interface read() {
    Interface interface;
    read_scope(*context_.getTranslationUnitDecl(), interface);
    interface.aliases = types_.aliases();
    return interface;
  }

 private:
  void read_scope(const clang::DeclContext& scope, Interface& interface) {
    for (const clang::Decl* declaration : scope.decls()) {
      const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
      if (function != nullptr && function->hasAttr<clang::DeviceKernelAttr>() &&
          function->isThisDeclarationADefinition()) {
        interface.kernels.push_back(read_kernel(*function));
      } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
        read_scope(*llvm::cast<clang::DeclContext>(declaration), interface);
      }
    }
  }

  Signature read_kernel(const clang::FunctionDecl& function) {
    Signature kernel;
    kernel.name = function.getNameAsString();
    const clang::SourceManager& sources = context_.getSourceManager();
    kernel.location = sources.getExpansionLoc(function.getLocation()).printToString(sources);
    if (const clang::RawComment* comment = context_.getRawCommentForAnyRedecl(&function)) {
      const std::string text = comment->getFormattedText(sources, context_.getDiagnostics());
      kernel.comment = llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
    }
    if (const auto* size = function.getAttr<clang::ReqdWorkGroupSizeAttr>()) {
      const auto side = [&](const clang::Expr* value) {
        return static_cast<std::size_t>(value->EvaluateKnownConstInt(context_).getZExtValue());
      };
      kernel.required_size = {side(size->getXDim()), side(size->getYDim()), side(size->getZDim())};
    }
    const ParameterSet written = find_written_buffers(function);
    for (const clang::ParmVarDecl* declaration : function.parameters()) {
      Parameter parameter = read_parameter(*declaration);
      parameter.is_written = function.hasSkippedBody() || written.contains(declaration);
      parameter.name = declaration->getName().empty()
                           ? "unnamed" + std::to_string(kernel.parameters.size() + 1)
                           : declaration->getNameAsString();
      llvm::raw_string_ostream text{parameter.declaration};
      declaration->getType().print(text, policy_, declaration->getName());
      parameter.declaration = tidied(parameter.declaration);
      kernel.parameters.push_back(std::move(parameter));
    }
    return kernel;
  }

  Parameter read_parameter(const clang::ParmVarDecl& declaration) {
    const QualType type = declaration.getType();
    if (type->isPointerType() || type->isReferenceType()) {
      return read_pointer(declaration);
    }
    Parameter parameter;
    if (type->isImageType()) {
      // Such as "__read_only image2d_t".
      const std::string spelling = type->castAs<clang::BuiltinType>()->getName(policy_).str();
      const std::size_t name = spelling.find(' ') + 1;
      parameter.kind = ParameterKind::image;
      parameter.access = spelling.starts_with("__read_only")    ? ParameterAccess::read_only
                         : spelling.starts_with("__write_only") ? ParameterAccess::write_only
                                                                : ParameterAccess::read_write;
      parameter.type = opaque_type(spelling.substr(name, spelling.size() - name - 2), spelling);
    } else if (type->isSamplerT() || type->isQueueT()) {
      const char* name = type->isSamplerT() ? "sampler_t" : "queue_t";
      parameter.kind = type->isSamplerT() ? ParameterKind::sampler : ParameterKind::queue;
      parameter.type = opaque_type(name, name);
    } else if (const auto* pipe = type->getAs<clang::PipeType>()) {
      parameter.kind = ParameterKind::pipe;
      parameter.access =
          pipe->isReadOnly() ? ParameterAccess::read_only : ParameterAccess::write_only;
      parameter.type = types_.read(pipe->getElementType(), declaration);
    } else {
      parameter.type = types_.read(type, declaration);
    }
    parameter.device_spelling = parameter.type->device_spelling;
    if (parameter.kind == ParameterKind::pipe && !parameter.device_spelling.empty()) {
      parameter.device_spelling.insert(0, parameter.access == ParameterAccess::read_only
                                              ? "__read_only pipe "
                                              : "__write_only pipe ");
    }
    return parameter;
  }

  Parameter read_pointer(const clang::ParmVarDecl& declaration) {
    const QualType pointee = declaration.getType()->getPointeeType();
    // The host gives a pointer to arrays a buffer of their elements.
    const QualType element = context_.getBaseElementType(pointee);
    const clang::LangAS space = element.getAddressSpace();
    Parameter parameter;
    parameter.kind = space == clang::LangAS::opencl_local      ? ParameterKind::local_pointer
                     : space == clang::LangAS::opencl_constant ? ParameterKind::constant_pointer
                                                               : ParameterKind::global_pointer;
    if (element.isConstQualified() || parameter.kind == ParameterKind::constant_pointer) {
      parameter.access = ParameterAccess::read_only;
    }
    parameter.type = types_.read(element, declaration);

    std::string declarator = "*";
    if (pointee->isArrayType()) {
      declarator = "(*)";
      for (const clang::ArrayType* array = context_.getAsArrayType(pointee); array != nullptr;
           array = context_.getAsArrayType(array->getElementType())) {
        const auto* sized = llvm::dyn_cast<clang::ConstantArrayType>(array);
        declarator += "[" + (sized != nullptr ? std::to_string(sized->getZExtSize()) : "") + "]";
      }
    }
    if (!parameter.type->device_spelling.empty()) {
      parameter.device_spelling = element.getQualifiers().getAsString(policy_) + " " +
                                  parameter.type->device_spelling + declarator;
    } else if (element->getAsTagDecl() == nullptr) {
      parameter.device_spelling = pointee.getAsString(policy_) + "*";
    }
    return parameter;
  }

  clang::ASTContext& context_;
  clang::PrintingPolicy policy_;
  TypeReader types_;
};

}  // namespace

Interface read_signatures(clang::ASTContext& context) {
  return SignatureReader{context}.read();
}

}  // namespace clpc::compiler
