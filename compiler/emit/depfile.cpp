#include "compiler/emit/depfile.hpp"

#include "base/failure.hpp"
#include "base/text.hpp"

namespace clpc::compiler {

std::string escaped_for_make(const std::string& path) {
  if (path.find_first_of("\r\n") != std::string::npos) {
    throw base::setup_failure("a depfile cannot name '" + path + "', which has a line break");
  }
  std::string text;
  std::size_t backslashes = 0;
  for (const char letter : path) {
    if (letter == ' ' || letter == '\t' || letter == '#' || letter == ':') {
      text.append(backslashes + 1, '\\');
    } else if (letter == '$') {
      text += '$';
    }
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text;
}

std::string depfile(const std::vector<std::string>& escaped_targets,
                    const std::vector<std::string>& dependencies, std::size_t first_phony) {
  std::string text = base::join(escaped_targets, " ") + ":";
  for (const std::string& dependency : dependencies) {
    text += " \\\n  " + escaped_for_make(dependency);
  }
  text += "\n";
  for (std::size_t i = first_phony; i < dependencies.size(); ++i) {
    text += "\n" + escaped_for_make(dependencies[i]) + ":\n";
  }
  return text;
}

}  // namespace clpc::compiler
