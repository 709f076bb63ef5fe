// Which of the macros that a device or its driver decides a program depends on.
#pragma once

#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

#include <set>

#include "compiler/frontend/frontend.hpp"

namespace clpc::compiler {

/// Spelled in a file of the user's, or on the command line.
bool is_users(const clang::Preprocessor& preprocessor, clang::SourceLocation location);

class MacroUseFinder : public clang::PPCallbacks {
  using Token = clang::Token;
  using Definition = clang::MacroDefinition;
  using Location = clang::SourceLocation;

 public:
  MacroUseFinder(clang::Preprocessor& preprocessor, unsigned language_version,
                 std::vector<MacroUse>& uses)
      : preprocessor_{preprocessor}, language_version_{language_version}, uses_{uses} {}

  /// Every token, those of directives too. An undefined name has no callback.
  void see_token(const Token& token);

  void Defined(const Token& name, const Definition& macro, clang::SourceRange) override {
    see_test(name, macro);
  }
  void Ifdef(Location, const Token& name, const Definition& macro) override {
    see_test(name, macro);
  }
  void Ifndef(Location, const Token& name, const Definition& macro) override {
    see_test(name, macro);
  }
  using PPCallbacks::Elifdef;
  void Elifdef(Location, const Token& name, const Definition& macro) override {
    see_test(name, macro);
  }
  using PPCallbacks::Elifndef;
  void Elifndef(Location, const Token& name, const Definition& macro) override {
    see_test(name, macro);
  }
  void MacroExpands(const Token& name, const Definition& macro, clang::SourceRange,
                    const clang::MacroArgs* arguments) override;
  void MacroUndefined(const Token& name, const Definition&, const clang::MacroDirective*) override;
  void PragmaDirective(Location, clang::PragmaIntroducerKind) override { pragma_ = ""; }
  void EndOfMainFile() override;

 private:
  enum class Manner : std::uint8_t { tested, expanded, spelled };

  void see_test(const Token& name, const Definition& macro);
  void see_in_pragma(const Token& token, std::string& pragma);
  void see_in_question(const Token& token);
  void see_spelled(const Token& token);
  bool is_predefined(const clang::MacroInfo& macro) const;
  void note(const Token& name, const clang::MacroInfo* macro, Manner manner);
  void add(const MacroUse& use);

  clang::Preprocessor& preprocessor_;
  unsigned language_version_;
  std::vector<MacroUse>& uses_;
  std::set<std::string> undefined_by_user_;
  /// The first word of the pragma that is being read, once that has come.
  std::optional<std::string> pragma_;
  /// As much as has been read of a question such as `__has_builtin(x)`.
  std::string question_;
};

}  // namespace clpc::compiler
