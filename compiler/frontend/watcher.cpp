#include "compiler/frontend/watcher.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/MacroInfo.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

#include "base/hash.hpp"
#include "compiler/frontend/macro_uses.hpp"
#include "compiler/frontend/tokens.hpp"

namespace clpc::compiler {
namespace {

using clang::MacroDefinition;
using clang::SourceLocation;
using clang::Token;

class HintFinder : public clang::PPCallbacks {
 public:
  HintFinder(clang::Preprocessor& preprocessor, const TokenRecorder& tokens, Preprocessing& result)
      : preprocessor_{preprocessor}, tokens_{tokens}, result_{result} {}

  void MacroExpands(const Token& name, const clang::MacroDefinition& definition, clang::SourceRange,
                    const clang::MacroArgs*) override {
    const clang::MacroInfo& macro = *definition.getMacroInfo();
    if (macro.isObjectLike() && macro.getNumTokens() == 1 &&
        macro.getReplacementToken(0).is(clang::tok::numeric_constant) &&
        !is_users(preprocessor_, macro.getDefinitionLoc())) {
      const std::string value = preprocessor_.getSpelling(macro.getReplacementToken(0));
      if (value.find_first_not_of("0123456789") == std::string::npos) {
        result_.hints.predefined[name.getIdentifierInfo()->getName().str()].insert(value);
      }
    }
  }

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID,
                        clang::SourceLocation) override {
    if (reason == LexedFileChangeReason::ExitFile) {
      open_files_.pop_back();
      return;
    }
    open_files_.push_back(preprocessor_.getSourceManager().getFileEntryForID(file));
    const auto count = static_cast<unsigned>(std::ranges::count(open_files_, open_files_.back()));
    result_.hints.recursion = std::max(result_.hints.recursion, count);
  }

  void EndOfMainFile() override { result_.token_digest = base::digest(tokens_.stream.text); }

 private:
  clang::Preprocessor& preprocessor_;
  const TokenRecorder& tokens_;
  Preprocessing& result_;
  std::vector<const clang::FileEntry*> open_files_;
};

}  // namespace

void watch_preprocessor(clang::Preprocessor& preprocessor, unsigned language_version,
                        Preprocessing& result,
                        const std::function<void(const Token&)>& see_parsed) {
  auto tokens = std::make_unique<TokenRecorder>(preprocessor, false);
  auto macros = std::make_unique<MacroUseFinder>(preprocessor, language_version, result.macro_uses);
  preprocessor.setPreprocessToken(true);
  preprocessor.setTokenWatcher([&preprocessor, &tokens = *tokens, &macros = *macros, see_parsed,
                                count = 0U](const Token& token) mutable {
    macros.see_token(token);
    // Only the tokens that go to the parser are counted.
    const unsigned before = std::exchange(count, preprocessor.getTokenCount());
    if (count != before) {
      tokens.see_parsed(token);
    }
    if (see_parsed && count != before) {
      see_parsed(token);
    }
  });
  preprocessor.addPPCallbacks(std::make_unique<HintFinder>(preprocessor, *tokens, result));
  preprocessor.addPPCallbacks(std::move(tokens));
  preprocessor.addPPCallbacks(std::move(macros));
}

}  // namespace clpc::compiler
