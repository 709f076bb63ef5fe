#include "compiler/frontend/symbols.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

#include <sstream>

#include "compiler/frontend/invocation.hpp"

namespace clpc::compiler {
namespace {

using llvm::dyn_cast;
using llvm::isa;

class SymbolReader : public clang::DynamicRecursiveASTVisitor {
 public:
  SymbolReader(clang::ASTContext& context, Symbols& symbols, bool is_first)
      : context_{context},
        sources_{context.getSourceManager()},
        policy_{context.getPrintingPolicy()},
        symbols_{symbols},
        is_first_{is_first} {
    policy_.AnonymousTagLocations = false;
  }

  bool VisitNamedDecl(clang::NamedDecl* declaration) override {
    if (isa<clang::FieldDecl, clang::CXXMethodDecl>(declaration)) {
      symbols_.members.insert(declaration->getNameAsString());
    }
    if (const std::string key = key_of(*declaration); !key.empty()) {
      const auto [entry, fresh] = symbols_.table.try_emplace(key);
      if (fresh) {
        entry->second.location = location_of(*declaration);
        entry->second.conditional = !is_first_;
      }
      describe(*declaration, entry->second);
    }
    return mention(declaration, declaration->getLocation());
  }

  bool VisitDeclRefExpr(clang::DeclRefExpr* use) override {
    return mention(use->getDecl(), use->getLocation());
  }
  bool VisitTypedefTypeLoc(clang::TypedefTypeLoc use) override {
    return mention(use.getDecl(), use.getNameLoc());
  }
  bool VisitTagTypeLoc(clang::TagTypeLoc use) override {
    return mention(use.getDecl(), use.getNameLoc());
  }

 private:
  bool is_overloaded(const clang::FunctionDecl& function) const {
    return function.hasAttr<clang::OverloadableAttr>() ||
           (context_.getLangOpts().CPlusPlus && !function.hasAttr<clang::DeviceKernelAttr>());
  }

  /// Empty unless the file declares it where another file could clash with it. A struct with no tag
  /// has the key of its typedef.
  std::string key_of(const clang::NamedDecl& declaration) const {
    const auto* tag = dyn_cast<clang::TagDecl>(&declaration);
    if (tag != nullptr && tag->getTypedefNameForAnonDecl() != nullptr) {
      return key_of(*tag->getTypedefNameForAnonDecl());
    }
    const bool is_method = isa<clang::CXXMethodDecl>(declaration);
    if (declaration.isImplicit() || isa<clang::ParmVarDecl>(declaration) ||
        !sources_.isWrittenInMainFile(sources_.getExpansionLoc(declaration.getLocation())) ||
        !isa<clang::FunctionDecl, clang::VarDecl, clang::TagDecl, clang::TypedefNameDecl,
             clang::EnumConstantDecl>(declaration) ||
        (!is_method && (declaration.getIdentifier() == nullptr ||
                        !declaration.getDeclContext()->getRedeclContext()->isFileContext()))) {
      return {};
    }
    const std::string name = context_.getLangOpts().CPlusPlus
                                 ? declaration.getQualifiedNameAsString()
                                 : declaration.getNameAsString();
    const auto* function = dyn_cast<clang::FunctionDecl>(&declaration);
    if (function != nullptr && is_overloaded(*function)) {
      return name + " " + spelled(function->getType());
    }
    return tag != nullptr ? "tag " + name : name;
  }

  void describe(const clang::NamedDecl& declaration, Symbol& symbol) {
    if (declaration.getIdentifier() != nullptr && !isa<clang::CXXMethodDecl>(declaration)) {
      symbol.name = declaration.getNameAsString();
    }
    bool defines = false;
    if (const auto* function = dyn_cast<clang::FunctionDecl>(&declaration)) {
      defines = function->isThisDeclarationADefinition();
      symbol.is_kernel |= function->hasAttr<clang::DeviceKernelAttr>();
      symbol.is_inline |= function->isInlined() || function->isTemplated();
      symbol.overloaded = function->hasAttr<clang::OverloadableAttr>();
    } else if (const auto* variable = dyn_cast<clang::VarDecl>(&declaration)) {
      const clang::QualType element = context_.getBaseElementType(variable->getType());
      defines = variable->isThisDeclarationADefinition() != clang::VarDecl::DeclarationOnly;
      symbol.is_constant = element.isConstant(context_) || element->isSamplerT();
      symbol.is_writable = !symbol.is_constant;
    } else if (const auto* tag = dyn_cast<clang::TagDecl>(&declaration)) {
      defines = tag->isThisDeclarationADefinition();
      if (defines) {
        describe_type(*tag, symbol);
      }
    } else if (const auto* alias = dyn_cast<clang::TypedefNameDecl>(&declaration)) {
      const clang::TagDecl* named = alias->getUnderlyingType()->getAsTagDecl();
      symbol.owner = named != nullptr && named->getName() == alias->getName() ? key_of(*named) : "";
    } else {
      for (const clang::DeclContext* scope = declaration.getDeclContext();
           symbol.owner.empty() && isa<clang::TagDecl>(scope); scope = scope->getLexicalParent()) {
        symbol.owner = key_of(*llvm::cast<clang::TagDecl>(scope));
      }
    }
    if (defines && !std::exchange(symbol.defined, true)) {
      symbol.location = location_of(declaration);
      symbol.conditional = !is_first_;
    }
    if (isa<clang::DeclaratorDecl>(declaration) && declaration.hasExternalFormalLinkage()) {
      symbol.external = true;
      std::set<const clang::TagDecl*> seen;
      reach(llvm::cast<clang::DeclaratorDecl>(declaration).getType(), symbol.types, seen);
      if (const auto* method = dyn_cast<clang::CXXMethodDecl>(&declaration)) {
        reach(context_.getCanonicalTagType(method->getParent()), symbol.types, seen);
      }
    }
  }

  void describe_type(const clang::TagDecl& tag, Symbol& symbol) const {
    const clang::CharSourceRange range = clang::Lexer::makeFileCharRange(
        clang::CharSourceRange::getTokenRange(tag.getInnerLocStart(), tag.getEndLoc()), sources_,
        context_.getLangOpts());
    symbol.definitions.insert(range.isValid() ? Span{sources_.getFileOffset(range.getBegin()),
                                                     sources_.getFileOffset(range.getEnd())}
                                              : Span{});
    if (symbol.layout.empty()) {
      symbol.layout = layout_of(tag);
      symbol.reference = tag.getTypedefNameForAnonDecl() != nullptr
                             ? tag.getTypedefNameForAnonDecl()->getNameAsString()
                             : tag.getKindName().str() + " " + tag.getNameAsString();
    }
  }

  std::string layout_of(const clang::TagDecl& tag) const {
    std::string text = tag.getKindName().str();
    if (tag.isInvalidDecl() || tag.isDependentContext()) {
      return text;
    }
    const clang::TypeInfo info = context_.getTypeInfo(context_.getCanonicalTagType(&tag));
    text += " " + std::to_string(info.Width) + " " + std::to_string(info.Align);
    for (const clang::Decl* member : tag.decls()) {
      if (const auto* field = dyn_cast<clang::FieldDecl>(member)) {
        text += ";" + field->getNameAsString() + " " + spelled(field->getType()) + " " +
                std::to_string(context_.getFieldOffset(field));
      } else if (const auto* constant = dyn_cast<clang::EnumConstantDecl>(member)) {
        text += ";" + constant->getNameAsString() + llvm::toString(constant->getInitVal(), 10);
      } else if (const auto* inner = dyn_cast<clang::TagDecl>(member);
                 inner != nullptr && inner->isThisDeclarationADefinition()) {
        text += "{" + layout_of(*inner) + "}";
      }
    }
    return text;
  }

  void reach(clang::QualType type, std::set<std::string>& keys,
             std::set<const clang::TagDecl*>& seen) const {
    const clang::Type* base = type->getBaseElementTypeUnsafe();
    if (const auto* function = base->getAs<clang::FunctionProtoType>()) {
      reach(function->getReturnType(), keys, seen);
      for (const clang::QualType parameter : function->getParamTypes()) {
        reach(parameter, keys, seen);
      }
    } else if (const auto* pipe = base->getAs<clang::PipeType>()) {
      reach(pipe->getElementType(), keys, seen);
    } else if (!base->getPointeeType().isNull()) {
      reach(base->getPointeeType(), keys, seen);
    } else if (const clang::TagDecl* tag = base->getAsTagDecl();
               tag != nullptr && seen.insert(tag).second) {
      keys.insert(key_of(*tag));
      for (const clang::Decl* member : tag->decls()) {
        if (const auto* field = dyn_cast<clang::FieldDecl>(member)) {
          reach(field->getType(), keys, seen);
        }
      }
    }
  }

  /// Always true, so that the visit goes on. A name that was pasted together is written nowhere.
  bool mention(const clang::NamedDecl* declaration, clang::SourceLocation location) {
    if (declaration->getIdentifier() == nullptr ||
        !sources_.isWrittenInMainFile(sources_.getExpansionLoc(location))) {
      return true;
    }
    const std::string name = declaration->getNameAsString();
    const auto symbol = symbols_.table.find(key_of(*declaration));
    const bool is_known = symbol != symbols_.table.end();
    if (!is_known && isa<clang::FunctionDecl>(declaration)) {
      symbols_.builtins.insert(name);
    }
    const clang::SourceLocation written = sources_.getSpellingLoc(location);
    if (sources_.isWrittenInMainFile(written) &&
        (is_known || !isa<clang::FunctionDecl, clang::FieldDecl>(declaration))) {
      const std::size_t begin = sources_.getFileOffset(written);
      (is_known ? symbol->second.mentions : symbols_.locals[name])
          .insert({begin, begin + clang::Lexer::MeasureTokenLength(written, sources_,
                                                                   context_.getLangOpts())});
    }
    return true;
  }

  std::string spelled(clang::QualType type) const {
    return type.getCanonicalType().getAsString(policy_);
  }

  std::string location_of(const clang::NamedDecl& declaration) const {
    return sources_.getExpansionLoc(declaration.getLocation()).printToString(sources_);
  }

  clang::ASTContext& context_;
  const clang::SourceManager& sources_;
  clang::PrintingPolicy policy_;
  Symbols& symbols_;
  bool is_first_;
};

class SymbolConsumer : public clang::ASTConsumer {
 public:
  SymbolConsumer(Symbols& symbols, bool is_first) : symbols_{symbols}, is_first_{is_first} {}

  void HandleTranslationUnit(clang::ASTContext& context) override {
    SymbolReader{context, symbols_, is_first_}.TraverseAST(context);
  }

 private:
  Symbols& symbols_;
  bool is_first_;
};

class SymbolAction : public clang::ASTFrontendAction {
 public:
  SymbolAction(Symbols& symbols, bool is_first) : symbols_{symbols}, is_first_{is_first} {}

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance&,
                                                        llvm::StringRef) override {
    return std::make_unique<SymbolConsumer>(symbols_, is_first_);
  }

 private:
  Symbols& symbols_;
  bool is_first_;
};

}  // namespace

Symbols read_symbols(const Input& input, const std::vector<Environment>& environments) {
  Symbols symbols;
  std::set<std::string> seen;
  for (const Environment& environment : environments) {
    const std::string digest =
        environments.size() > 1 ? fingerprint(input, environment).digest : "";
    if (!digest.empty() && !seen.insert(digest).second) {
      continue;
    }
    SymbolAction action{symbols, &environment == environments.data()};
    std::ostringstream ignored;
    run_clang(action, input, environment, {"-fsyntax-only", "-w"}, ignored);
  }
  return symbols;
}

}  // namespace clpc::compiler
