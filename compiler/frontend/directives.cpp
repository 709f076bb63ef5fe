#include "compiler/frontend/directives.hpp"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

namespace clpc::compiler {
namespace {

class Scanner {
 public:
  explicit Scanner(const std::string& text)
      : text_{text},
        language_{opencl()},
        lexer_{clang::SourceLocation{}, language_, text.data(), text.data(),
               text.data() + text.size()} {}

  Directives scan() {
    Directives directives;
    for (next(); token_.isNot(clang::tok::eof); next()) {
      if (token_.is(clang::tok::hash) && token_.isAtStartOfLine()) {
        directives.list.push_back(read_directive());
        directives.list.back().follows_code = std::exchange(directives.ends_with_code, false);
      } else {
        directives.ends_with_code = true;
      }
    }
    return directives;
  }

 private:
  static clang::LangOptions opencl() {
    clang::LangOptions language;
    language.OpenCL = language.C99 = language.LineComment = language.Digraphs = language.Trigraphs =
        1;
    return language;
  }

  void next() { lexer_.LexFromRawLexer(token_); }
  std::size_t position() const { return lexer_.getBufferLocation() - text_.data(); }

  Word word() const {
    Word result{{}, position() - token_.getLength(), position()};
    for (std::size_t at = result.begin; at < result.end;) {
      const auto [letter, size] = clang::Lexer::getCharAndSizeNoWarn(text_.data() + at, language_);
      result.text += letter;
      at += size;
    }
    return result;
  }

  Directive read_directive() {
    Directive directive;
    directive.begin = word().begin;
    lexer_.setParsingPreprocessorDirective(true);
    for (next(); !token_.isOneOf(clang::tok::eod, clang::tok::eof);) {
      const Word current = word();
      const bool file_follows = directive.name.empty()
                                    ? current.text.starts_with("include")
                                    : current.text == "(" && !directive.words.empty() &&
                                          directive.words.back().text.starts_with("__has_include");
      if (directive.name.empty()) {
        directive.name = current.text;
      } else {
        directive.words.push_back(current);
      }
      if (file_follows) {
        lexer_.LexIncludeFilename(token_);
      } else {
        next();
      }
    }
    directive.end = position();
    return directive;
  }

  const std::string& text_;
  clang::LangOptions language_;
  clang::Lexer lexer_;
  clang::Token token_{};
};

}  // namespace

Directives scan_directives(const std::string& text) {
  return Scanner{text}.scan();
}

}  // namespace clpc::compiler
