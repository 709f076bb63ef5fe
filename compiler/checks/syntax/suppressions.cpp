#include "compiler/checks/syntax/suppressions.hpp"

#include <clang/Lex/Lexer.h>

#include "base/text.hpp"

namespace clpc::compiler::checks {
namespace {

unsigned line_after(llvm::StringRef text) {
  return static_cast<unsigned>(1 + text.count('\n') + text.count('\r') - text.count("\r\n"));
}

}  // namespace

bool Suppression::covers(unsigned other_line, const std::string& name) const {
  return (line == 0 || line == other_line) && (names.empty() || llvm::is_contained(names, name));
}

std::optional<Suppression> suppression_in(std::string_view comment, std::string_view text) {
  llvm::StringRef content = llvm::StringRef{comment}.ltrim("/* \t").rtrim("/* \t\r");
  if (!content.consume_front("clpc:")) {
    return std::nullopt;
  }
  std::vector<std::string> words = base::split(content, " \t\r\n,:;");
  if (words.empty() || (words[0] != "ignore" && words[0] != "ignore-file")) {
    return std::nullopt;
  }
  const auto start = static_cast<std::size_t>(comment.data() - text.data());
  llvm::StringRef before = llvm::StringRef{text.substr(0, start)}.rtrim(" \t");
  before.consume_front("\xEF\xBB\xBF");
  const llvm::StringRef after = llvm::StringRef{text.substr(start + comment.size())}.ltrim(" \t");
  const auto is_line_end = [](char letter) { return letter == '\n' || letter == '\r'; };
  const bool is_alone = (before.empty() || is_line_end(before.back())) &&
                        (after.empty() || is_line_end(after.front()));
  const unsigned line = words[0] == "ignore-file" ? 0
                        : is_alone                ? line_after(before) + line_after(comment)
                                                  : line_after(before);
  words.erase(words.begin());
  return Suppression{"", line, std::move(words)};
}

std::vector<Suppression> find_suppressions(const std::string& text) {
  clang::LangOptions language;
  language.LineComment = true;
  clang::Lexer lexer{{}, language, text.data(), text.data(), text.data() + text.size()};
  lexer.SetCommentRetentionState(true);
  std::vector<Suppression> found;
  for (bool is_last = false; !is_last;) {
    clang::Token token;
    is_last = lexer.LexFromRawLexer(token);
    const std::string_view spelling{lexer.getBufferLocation() - token.getLength(),
                                    token.getLength()};
    if (auto suppression =
            token.is(clang::tok::comment) ? suppression_in(spelling, text) : std::nullopt) {
      found.push_back(std::move(*suppression));
    }
  }
  return found;
}

}  // namespace clpc::compiler::checks
