#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>

#include "compiler/frontend/invocation.hpp"
#include "compiler/frontend/signatures.hpp"
#include "compiler/frontend/watcher.hpp"

namespace clpc::compiler {
namespace {

class InterfaceReader : public clang::ASTConsumer {
 public:
  InterfaceReader(clang::DiagnosticsEngine& diagnostics, Interface& interface)
      : diagnostics_{diagnostics}, interface_{interface} {}

  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (!diagnostics_.hasUncompilableErrorOccurred()) {
      interface_ = read_signatures(context);
    }
  }

 private:
  clang::DiagnosticsEngine& diagnostics_;
  Interface& interface_;
};

class ParseAction : public clang::ASTFrontendAction {
 public:
  ParseAction(unsigned language_version, Depth depth, Parse& result, ParseObserver* observer)
      : language_version_{language_version}, depth_{depth}, result_{result}, observer_{observer} {}

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef) override {
    compiler.getFrontendOpts().SkipFunctionBodies = depth_ == Depth::declarations;
    watch_preprocessor(compiler.getPreprocessor(), language_version_, result_.preprocessing);
    if (observer_ != nullptr) {
      observer_->before(compiler);
    }
    return std::make_unique<InterfaceReader>(compiler.getDiagnostics(), result_.interface);
  }

  void ExecuteAction() override {
    ASTFrontendAction::ExecuteAction();
    if (observer_ != nullptr && !getCompilerInstance().getDiagnostics().hasErrorOccurred()) {
      observer_->after(getCompilerInstance());
    }
  }

 private:
  unsigned language_version_;
  Depth depth_;
  Parse& result_;
  ParseObserver* observer_;
};

}  // namespace

Parse parse(const Input& input, const Environment& environment, Depth depth, std::ostream& log,
            ParseObserver* observer) {
  Parse result;
  ParseAction action{input.options.language.version, depth, result, observer};
  std::vector<std::string> options{"-fsyntax-only"};
  if (depth != Depth::everything) {
    options.emplace_back("-w");
  }
  result.valid = run_clang(action, input, environment, options, log);
  return result;
}

}  // namespace clpc::compiler
