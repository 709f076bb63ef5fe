#include "compiler/frontend/tokens.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>

#include <sstream>

#include "base/text.hpp"
#include "compiler/frontend/invocation.hpp"

namespace clpc::compiler {
namespace {

/// These do all their work in the preprocessor, or are about warnings. The joined text has others.
constexpr const char* pragmas_without_code =
    "once push_macro pop_macro system_header dependency diagnostic mark poison";

/// Reads ahead without the preprocessor, whose handlers for a pragma differ with what it runs for.
std::vector<clang::Token> rest_of_directive(clang::Preprocessor& preprocessor) {
  // Clang has no other kind of lexer, and no other way to ask for it.
  auto& current = static_cast<clang::Lexer&>(*preprocessor.getCurrentLexer());
  const llvm::StringRef text = current.getBuffer();
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  clang::Lexer lexer{sources.getLocForStartOfFile(current.getFileID()), preprocessor.getLangOpts(),
                     text.begin(), current.getBufferLocation(), text.end()};
  lexer.setParsingPreprocessorDirective(true);
  std::vector<clang::Token> tokens;
  for (clang::Token token{};;) {
    lexer.LexFromRawLexer(token);
    if (token.isOneOf(clang::tok::eod, clang::tok::eof)) {
      return tokens;
    }
    if (token.is(clang::tok::raw_identifier)) {
      preprocessor.LookUpIdentifierInfo(token);
    }
    tokens.push_back(token);
  }
}

class PreprocessAction : public clang::PreprocessorFrontendAction {
 public:
  explicit PreprocessAction(bool with_places) : with_places_{with_places} {}

  TokenStream stream;

 protected:
  void ExecuteAction() override {
    clang::Preprocessor& preprocessor = getCompilerInstance().getPreprocessor();
    auto owner = std::make_unique<TokenRecorder>(preprocessor, with_places_);
    TokenRecorder& recorder = *owner;
    preprocessor.addPPCallbacks(std::move(owner));
    preprocessor.EnterMainSourceFile();
    clang::Token token{};
    do {
      preprocessor.Lex(token);
      recorder.see_parsed(token);
    } while (token.isNot(clang::tok::eof));
    stream = std::move(recorder.stream);
  }

 private:
  bool with_places_;
};

}  // namespace

void TokenRecorder::end_line(clang::SourceLocation location) {
  stream.text += '\n';
  if (with_places_) {
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    stream.places.push_back(sources.getExpansionLoc(location).printToString(sources));
  }
}

void TokenRecorder::see_parsed(const clang::Token& token) {
  if (token.isAnnotation() || token.is(clang::tok::eof)) {
    return;
  }
  llvm::SmallString<64> buffer;
  const char* sign = clang::tok::getPunctuatorSpelling(token.getKind());
  for (const char letter : sign != nullptr ? sign : preprocessor_.getSpelling(token, buffer)) {
    stream.text += letter == '\n' ? '\r' : letter;  // A raw string can have several lines.
  }
  end_line(token.getLocation());
}

/// Some pragmas expand macros, and so depend on what those stand for.
void TokenRecorder::add_with_macros(const clang::Token& token,
                                    std::set<const clang::MacroInfo*>& seen) {
  stream.text += preprocessor_.getSpelling(token) + ' ';
  const clang::IdentifierInfo* name = token.getIdentifierInfo();
  const clang::MacroInfo* macro = name != nullptr ? preprocessor_.getMacroInfo(name) : nullptr;
  if (macro != nullptr && seen.insert(macro).second) {
    for (const clang::Token& part : macro->tokens()) {
      add_with_macros(part, seen);
    }
  }
}

void TokenRecorder::PragmaDirective(clang::SourceLocation location, clang::PragmaIntroducerKind) {
  const std::vector<clang::Token> tokens = rest_of_directive(preprocessor_);
  const auto word = [&](std::size_t i) {
    return i < tokens.size() ? preprocessor_.getSpelling(tokens[i]) : "?";
  };
  const bool has_namespace = word(0) == "GCC" || word(0) == "clang";
  if (base::has_word(pragmas_without_code, word(has_namespace ? 1 : 0))) {
    return;
  }
  stream.text += "#pragma ";
  std::set<const clang::MacroInfo*> seen;
  for (const clang::Token& token : tokens) {
    add_with_macros(token, seen);
  }
  end_line(location);
}

TokenStream preprocess(const Input& input, const Environment& environment, bool with_places) {
  PreprocessAction action{with_places};
  std::ostringstream log;
  if (!run_clang(action, input, environment, {"-Eonly", "-w"}, log)) {
    action.stream.errors = log.str();
  }
  return std::move(action.stream);
}

}  // namespace clpc::compiler
