#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>

#include <cstring>
#include <sstream>

#include "base/hash.hpp"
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
  ParseAction(unsigned language_version, Depth depth, Parse& result)
      : language_version_{language_version}, depth_{depth}, result_{result} {}

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef) override {
    compiler.getFrontendOpts().SkipFunctionBodies = depth_ == Depth::declarations;
    watch_preprocessor(compiler.getPreprocessor(), language_version_, result_.preprocessing);
    return std::make_unique<InterfaceReader>(compiler.getDiagnostics(), result_.interface);
  }

 private:
  unsigned language_version_;
  Depth depth_;
  Parse& result_;
};

/// Pragmas make no tokens here, but most of them change the program.
class PragmaRecorder : public clang::PPCallbacks {
 public:
  PragmaRecorder(const clang::SourceManager& sources, std::string& text)
      : sources_{sources}, text_{text} {}

  void PragmaDirective(clang::SourceLocation location, clang::PragmaIntroducerKind) override {
    const char* start = sources_.getCharacterData(sources_.getSpellingLoc(location));
    const std::string_view line{start, std::strcspn(start, "\n")};
    if (!sources_.isInSystemHeader(location) && line.find("EXTENSION") == std::string_view::npos) {
      text_ += line;
    }
  }

 private:
  const clang::SourceManager& sources_;
  std::string& text_;
};

class TokenAction : public clang::PreprocessorFrontendAction {
 public:
  const std::string& text() const { return text_; }

 protected:
  void ExecuteAction() override {
    clang::Preprocessor& preprocessor = getCompilerInstance().getPreprocessor();
    const clang::SourceManager& sources = preprocessor.getSourceManager();
    preprocessor.addPPCallbacks(std::make_unique<PragmaRecorder>(sources, text_));
    preprocessor.IgnorePragmas();
    preprocessor.EnterMainSourceFile();
    clang::Token token;
    for (preprocessor.Lex(token); token.isNot(clang::tok::eof); preprocessor.Lex(token)) {
      if (!token.isAnnotation() &&
          !sources.isInSystemHeader(sources.getExpansionLoc(token.getLocation()))) {
        text_ += preprocessor.getSpelling(token) + '\n';
      }
    }
  }

 private:
  std::string text_;
};

}  // namespace

Parse parse(const Input& input, const Environment& environment, Depth depth, std::ostream& log) {
  Parse result;
  ParseAction action{input.options.language.version, depth, result};
  std::vector<std::string> options{"-fsyntax-only"};
  if (depth != Depth::everything) {
    options.emplace_back("-w");
  }
  result.valid = run_clang(action, input, environment, options, log);
  return result;
}

std::string preprocessed_digest(const Input& input, const Environment& environment) {
  TokenAction action;
  std::ostringstream ignored;
  return run_clang(action, input, environment, {"-Eonly", "-w"}, ignored)
             ? base::digest(action.text())
             : "";
}

}  // namespace clpc::compiler
