// What comes out of the preprocessor, in a form that two readings can be compared by.
#pragma once

#include <clang/Lex/Preprocessor.h>

#include "compiler/frontend/frontend.hpp"

namespace clpc::compiler {

class TokenRecorder : public clang::PPCallbacks {
 public:
  TokenRecorder(clang::Preprocessor& preprocessor, bool with_places)
      : preprocessor_{preprocessor}, with_places_{with_places} {}

  /// For each token that goes to the parser.
  void see_parsed(const clang::Token& token);

  void PragmaDirective(clang::SourceLocation location, clang::PragmaIntroducerKind) override;

  TokenStream stream;

 private:
  void end_line(clang::SourceLocation location);
  void add_with_macros(const clang::Token& token, std::set<const clang::MacroInfo*>& seen);

  clang::Preprocessor& preprocessor_;
  bool with_places_;
};

}  // namespace clpc::compiler
