#include "compiler/options/response_files.hpp"

#include <iconv.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/failure.hpp"
#include "base/text.hpp"

namespace clpc::compiler {
namespace {

namespace fs = std::filesystem;

/// PowerShell saves text as UTF-16.
std::string as_utf8(std::string bytes, const std::string& path) {
  if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) {
    return bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  }
  std::string text(bytes.size() * 2, '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t left = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  if (left != 0) {
    throw base::setup_failure("cannot read '" + path + "' as UTF-16; save it as UTF-8");
  }
  return text.substr(0, text.size() - room);
}

/// Quotes of either kind join, and a backslash makes any letter plain.
std::vector<std::string> split_as_gcc(const std::string& text) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '\\' && i + 1 < text.size()) {
      words.back() += text[++i];
    } else if (quote != 0 ? letter == quote : letter == '"' || letter == '\'') {
      quote = quote != 0 ? '\0' : letter;
    } else if (quote == 0 && base::contains(" \t\r\n", {&letter, 1})) {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  std::erase(words, "");
  return words;
}

void expand(const std::string& word, Pipes pipes, std::vector<std::string> open,
            ExpandedCommand& command) {
  const std::string path = word.starts_with('@') ? word.substr(1) : "";
  std::error_code ignored;
  if (!fs::exists(path, ignored) || (pipes == Pipes::leave && fs::is_other(path, ignored))) {
    command.words.push_back(word);
    return;
  }
  for (const std::string& outer : open) {
    if (fs::equivalent(outer, path, ignored)) {
      throw base::setup_failure("the response file '" + path + "' names itself");
    }
  }
  // No build could depend on a pipe, such as `@<(command)`.
  if (fs::is_regular_file(path)) {
    command.files.push_back(path);
  } else if (pipes == Pipes::refuse) {
    throw base::setup_failure("'" + path + "' can be read only once");
  }
  const std::ifstream file{path, std::ios::binary};
  if (!file || fs::is_directory(path)) {
    throw base::setup_failure("cannot read '" + path +
                              "': " + std::strerror(file ? EISDIR : errno));
  }
  std::ostringstream bytes;
  bytes << file.rdbuf();
  open.push_back(path);
  for (const std::string& each : split_as_gcc(as_utf8(bytes.str(), path))) {
    expand(each, pipes, open, command);
  }
}

}  // namespace

ExpandedCommand expand_response_files(const std::vector<std::string>& arguments, Pipes pipes) {
  ExpandedCommand command;
  for (const std::string& argument : arguments) {
    expand(argument, pipes, {}, command);
  }
  return command;
}

}  // namespace clpc::compiler
