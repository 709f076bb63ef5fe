#include "compiler/frontend/watcher.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/MacroInfo.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

#include <filesystem>

#include "compiler/frontend/invocation.hpp"

namespace clpc::compiler {
namespace {

using clang::MacroDefinition;
using clang::SourceLocation;
using clang::Token;

/// A few lines of macros that each use the next twice would otherwise take for ever.
constexpr unsigned max_expansions = 4'000'000;

class Watcher : public clang::PPCallbacks {
 public:
  Watcher(clang::Preprocessor& preprocessor, unsigned language_version, Preprocessing& result)
      : preprocessor_{preprocessor},
        sources_{preprocessor.getSourceManager()},
        language_version_{language_version},
        result_{result} {}

  void Defined(const Token& name, const MacroDefinition& macro, clang::SourceRange) override {
    note_use(name, macro.getMacroInfo(), false);
  }
  void Ifdef(SourceLocation, const Token& name, const MacroDefinition& macro) override {
    note_use(name, macro.getMacroInfo(), false);
  }
  void Ifndef(SourceLocation, const Token& name, const MacroDefinition& macro) override {
    note_use(name, macro.getMacroInfo(), false);
  }
  using PPCallbacks::Elifdef;
  void Elifdef(SourceLocation, const Token& name, const MacroDefinition& macro) override {
    note_use(name, macro.getMacroInfo(), false);
  }
  using PPCallbacks::Elifndef;
  void Elifndef(SourceLocation, const Token& name, const MacroDefinition& macro) override {
    note_use(name, macro.getMacroInfo(), false);
  }

  void MacroExpands(const Token& name, const MacroDefinition& macro, clang::SourceRange,
                    const clang::MacroArgs*) override {
    if (++expansion_count_ > max_expansions) {
      clang::DiagnosticsEngine& diagnostics = preprocessor_.getDiagnostics();
      diagnostics.Report(
          sources_.getExpansionLoc(name.getLocation()),
          diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Fatal,
                                      "macros are expanded more often than the limit of %0 times"))
          << max_expansions;
      preprocessor_.SetMacroExpansionOnlyInDirectives();
    }
    note_use(name, macro.getMacroInfo(), true);
    expansions_.emplace_back(name, macro.getMacroInfo());
  }

  void MacroUndefined(const Token& name, const MacroDefinition&,
                      const clang::MacroDirective*) override {
    if (is_users(name.getLocation())) {
      undefined_by_user_.insert(name.getIdentifierInfo());
    }
  }

  /// `#if NAME` with an undefined name has no callback, and may come out of another macro.
  void see_token(const Token& token) {
    if (token.isOneOf(clang::tok::hash, clang::tok::semi) && token.getLocation().isFileID()) {
      expansions_.clear();
    }
    if (token.is(clang::tok::identifier) && preprocessor_.isParsingIfOrElifDirective() &&
        !token.getIdentifierInfo()->hasMacroDefinition()) {
      note_use(token, nullptr, false);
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
          is_users(macro->getDefinitionLoc())) {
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
    open_files_.push_back(path_of(file));
    unsigned& nesting = result_.nesting[open_files_.back()];
    nesting = std::max(nesting,
                       static_cast<unsigned>(std::ranges::count(open_files_, open_files_.back())));
  }

  /// Include guards often have reserved names, and are tested while they are still undefined.
  void EndOfMainFile() override {
    std::erase_if(result_.macro_uses, [&](const MacroUse& use) {
      const clang::MacroInfo* macro =
          preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(use.name));
      return macro != nullptr && macro->isUsedForHeaderGuard();
    });
  }

 private:
  bool is_users(SourceLocation location) const {
    const SourceLocation spelled = sources_.getSpellingLoc(location);
    return spelled.isValid() && !sources_.isInSystemHeader(spelled) &&
           sources_.getFileID(spelled) != preprocessor_.getPredefinesFileID();
  }

  /// Macros of the built-in header, such as `__kernel_exec`, belong to the language.
  bool is_predefined(const clang::MacroInfo& macro) const {
    const SourceLocation location = macro.getDefinitionLoc();
    return !macro.isBuiltinMacro() &&
           (sources_.getFileID(location) == preprocessor_.getPredefinesFileID() ||
            sources_.getFilename(location) == environment_file);
  }

  void note_use(const Token& token, const clang::MacroInfo* macro, bool expanded) {
    if (macro != nullptr ? !is_predefined(*macro)
                         : undefined_by_user_.contains(token.getIdentifierInfo())) {
      return;
    }
    const std::string name = token.getIdentifierInfo()->getName().str();
    if (owner_of(name, language_version_) == MacroOwner::nobody || !is_users(token.getLocation()) ||
        (name == version_macro && !expanded)) {
      return;
    }
    auto use = std::ranges::find(result_.macro_uses, name, &MacroUse::name);
    if (use == result_.macro_uses.end()) {
      use = result_.macro_uses.insert(use, {name, std::nullopt, false});
      if (macro != nullptr) {
        std::string value;
        for (const Token& part : macro->tokens()) {
          value += (value.empty() ? "" : " ") + preprocessor_.getSpelling(part);
        }
        use->value = value;
      }
    }
    use->expanded = use->expanded || expanded;
  }

  std::string path_of(clang::FileID file) const {
    const clang::OptionalFileEntryRef entry = sources_.getFileEntryRefForID(file);
    std::error_code ignored;
    return entry ? std::filesystem::weakly_canonical(entry->getName().str(), ignored).string() : "";
  }

  Place place_of(SourceLocation location) const {
    return {path_of(sources_.getFileID(location)), sources_.getSpellingLineNumber(location)};
  }

  clang::Preprocessor& preprocessor_;
  const clang::SourceManager& sources_;
  unsigned language_version_;
  Preprocessing& result_;
  /// Those since the last directive or statement began, at least.
  std::vector<std::pair<Token, const clang::MacroInfo*>> expansions_;
  std::set<const clang::IdentifierInfo*> undefined_by_user_;
  std::vector<std::string> open_files_;
  unsigned expansion_count_ = 0;
};

}  // namespace

void watch_preprocessor(clang::Preprocessor& preprocessor, unsigned language_version,
                        Preprocessing& result) {
  auto watcher = std::make_unique<Watcher>(preprocessor, language_version, result);
  preprocessor.setPreprocessToken(true);
  preprocessor.setTokenWatcher([&seer = *watcher](const Token& token) { seer.see_token(token); });
  preprocessor.addPPCallbacks(std::move(watcher));
}

}  // namespace clpc::compiler
