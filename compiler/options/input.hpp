#pragma once

#include <memory>

#include "bundle/definitions.hpp"
#include "compiler/options/source_options.hpp"
#include "source/snapshot.hpp"

namespace clpc::compiler {

struct Input {
  std::string path;
  SourceOptions options;
  /// If not empty, this is compiled in place of the file. Linked files are one such text.
  std::string text = {};
  /// Through which it and its includes are read. Copies share it.
  std::shared_ptr<source::Snapshot> files = std::make_shared<source::Snapshot>();

  /// Clang would take a leading dash for an option.
  std::string path_for_clang() const { return path.starts_with('-') ? "./" + path : path; }

  /// With these definitions after its own.
  Input with(const bundle::Definitions& definitions) const {
    Input input = *this;
    for (const auto& [name, value] : definitions) {
      input.options.macros.push_back({name, value});
    }
    return input;
  }
};

/// The name under which the command line's definitions are read.
inline constexpr const char* command_line_file = "/<command line>";

}  // namespace clpc::compiler
