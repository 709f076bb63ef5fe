#include "source/plan.hpp"

#include <algorithm>

namespace clpc::test::includes {

bool Plan::has(const std::string& feature) const {
  return std::find(features.begin(), features.end(), feature) != features.end();
}

std::string Plan::path(unsigned header) const {
  return (headers[header].folders.back() == "src" ? "../src/" : "") + name(header);
}

std::string Plan::operand(unsigned header) {
  std::string spelling = path(header);
  if (!headers[header].alias.empty() && one_in(2)) {
    spelling = headers[header].alias;
  } else if (has("other_paths") && one_in(2)) {
    return '"' + one_of({"../", "./../", "../first/../", "..//"}) +
           one_of(headers[header].folders) + "/" + name(header) + '"';
  }
  return one_in(2) ? '"' + spelling + '"' : '<' + spelling + '>';
}

std::string Plan::probe(const std::string& expression) const {
  return probe_start + expression + probe_end + "\n";
}

std::string Plan::directive(std::string text) {
  std::string start = "#";
  std::string end = "\n";
  if (has("digraphs") && one_in(4)) {
    start = "%:";
  }
  if (has("trigraphs") && one_in(4)) {
    start = "?\?=";
  }
  if (has("comments_in_directives") && one_in(2)) {
    start = one_of({"", " \t", "/* a */ ", "/* a\n b */"}) + start;
    start += one_of({"", "  ", "/**/", " /* \" \n */ "});
    const std::size_t space = text.find(' ');
    if (space != std::string::npos && one_in(2)) {
      text.replace(space, 1, one_of({"/**/", " /* <a.h>\n */ ", "\t"}));
    }
    end = one_of({" // it's /* open", " /* a\n#include \"absent.h\"\n */", " /* // */", ""}) + end;
  }
  if (has("splices") && one_in(3)) {
    const std::string splice = has("trigraphs") && one_in(2) ? "?\?/\n" : "\\\n";
    const std::size_t at = below(text.size() + 1);
    // Clang warns of one inside the end of a comment.
    text.insert(at, at > 0 && text[at - 1] == '*' ? "" : splice);
  }
  return start + text + end;
}

std::string Plan::pragma(const std::string& text) {
  if (!has("pragma_operator") || one_in(2)) {
    return directive("pragma " + text);
  }
  if (one_in(2)) {
    return "PRAGMA(" + text + ")\n";
  }
  std::string escaped;
  for (const char letter : text) {
    escaped += letter == '"' ? "\\\"" : std::string{letter};
  }
  return "_Pragma(\"" + escaped + "\")\n";
}

std::string Plan::redefine(const std::string& macro, const std::string& value) {
  const std::string removal = directive("undef " + macro);
  return removal + directive("define " + macro + " " + value);
}

}  // namespace clpc::test::includes
