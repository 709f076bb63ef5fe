#include "compiler/frontend/watcher.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/MacroInfo.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

#include "compiler/frontend/macro_uses.hpp"

namespace clpc::compiler {
namespace {

using clang::MacroDefinition;
using clang::SourceLocation;
using clang::Token;
using source::ComputedInclude;
using source::Place;

class IncludeWatcher : public clang::PPCallbacks {
 public:
  IncludeWatcher(clang::Preprocessor& preprocessor, Preprocessing& result)
      : preprocessor_{preprocessor}, sources_{preprocessor.getSourceManager()}, result_{result} {}

  void MacroExpands(const Token& name, const MacroDefinition& macro, clang::SourceRange,
                    const clang::MacroArgs*) override {
    expansions_.emplace_back(name, macro.getMacroInfo());
  }

  void see_token(const Token& token) {
    if (token.isOneOf(clang::tok::hash, clang::tok::semi) && token.getLocation().isFileID()) {
      expansions_.clear();
    }
  }

  void InclusionDirective(SourceLocation hash, const Token&, llvm::StringRef name, bool angled,
                          clang::CharSourceRange, clang::OptionalFileEntryRef, llvm::StringRef,
                          llvm::StringRef, const clang::Module*, bool,
                          clang::SrcMgr::CharacteristicKind) override {
    ComputedInclude include{place_of(hash), {}, name.str(), angled};
    for (const auto& [token, macro] : expansions_) {
      const SourceLocation at = sources_.getExpansionLoc(token.getLocation());
      if (sources_.isWrittenInSameFile(at, hash) && hash < at &&
          is_users(preprocessor_, macro->getDefinitionLoc())) {
        include.macros[token.getIdentifierInfo()->getName().str()] =
            place_of(macro->getDefinitionLoc());
      }
    }
    if (!include.macros.empty()) {
      result_.computed_includes.push_back(std::move(include));
    }
  }

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID, SourceLocation) override {
    if (reason == LexedFileChangeReason::ExitFile) {
      open_files_.pop_back();
      return;
    }
    open_files_.push_back(identity_of(file));
    unsigned& nesting = result_.nesting[open_files_.back()];
    nesting = std::max(nesting,
                       static_cast<unsigned>(std::ranges::count(open_files_, open_files_.back())));
  }

 private:
  std::string identity_of(clang::FileID file) const {
    const clang::OptionalFileEntryRef entry = sources_.getFileEntryRefForID(file);
    return entry ? file_identity(entry->getName().str()) : "";
  }

  Place place_of(SourceLocation location) const {
    return {identity_of(sources_.getFileID(location)), sources_.getSpellingLineNumber(location)};
  }

  clang::Preprocessor& preprocessor_;
  const clang::SourceManager& sources_;
  Preprocessing& result_;
  /// Those since the last directive or statement began, at least.
  std::vector<std::pair<Token, const clang::MacroInfo*>> expansions_;
  std::vector<std::string> open_files_;
};

}  // namespace

void watch_preprocessor(clang::Preprocessor& preprocessor, unsigned language_version,
                        Preprocessing& result,
                        const std::function<void(const Token&)>& see_parsed) {
  auto includes = std::make_unique<IncludeWatcher>(preprocessor, result);
  auto macros = std::make_unique<MacroUseFinder>(preprocessor, language_version, result.macro_uses);
  preprocessor.setPreprocessToken(true);
  preprocessor.setTokenWatcher([&preprocessor, &includes = *includes, &macros = *macros, see_parsed,
                                count = 0U](const Token& token) mutable {
    includes.see_token(token);
    macros.see_token(token);
    // Only the tokens that go to the parser are counted.
    const unsigned before = std::exchange(count, preprocessor.getTokenCount());
    if (see_parsed && count != before) {
      see_parsed(token);
    }
  });
  preprocessor.addPPCallbacks(std::move(includes));
  preprocessor.addPPCallbacks(std::move(macros));
}

}  // namespace clpc::compiler
