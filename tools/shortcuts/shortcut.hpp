// Loading LLVM takes several times as long as all else in a command that the compile cache answers.
// So a shortcut keeps what such a command wrote, for `clpc` to write again before it loads
// anything.
#pragma once

#include "tools/shortcuts/output_files.hpp"

namespace clpc::tools {

/// The command, and all around it that a compile depends on, other than files. Empty if the command
/// can have no shortcut.
std::string shortcut_key(const std::vector<std::string>& command);

struct Shortcut {
  std::string program;
  /// It holds only while the compile cache has this entry.
  std::string compile_key;
  /// The sources, with `source::file_states` of them.
  std::vector<std::string> paths;
  std::vector<std::string> states;
  /// The compiler's own files, with `process::files_identity` of them.
  std::vector<std::string> tools;
  std::string tools_identity;
  std::string messages;
  std::vector<OutputFile> outputs;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.program, self.compile_key, self.paths, self.states, self.tools, self.tools_identity,
          self.messages, self.outputs);
  }
};

void keep_shortcut(const std::string& key, const Shortcut& shortcut);

/// True if it has done the command's work. Whatever is amiss is left for the compiler to report.
bool take_shortcut(const std::string& key);

}  // namespace clpc::tools
