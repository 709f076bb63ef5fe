// From a built program to the files that were asked for.
#pragma once

#include <string>

#include "command/arguments.hpp"
#include "pipeline/build.hpp"

namespace clpc::compiler {

struct OutputKind {
  const char* extension;
  /// For a bare image: the target that gives one if `-t` names none, and what else would.
  const char* default_target = nullptr;
  bool (*holds)(const format::Image&) = nullptr;

  bool is_bare_image() const { return holds != nullptr; }
};

/// By `--emit`, or else by the output's extension. Throws on an unknown one.
const OutputKind& output_kind(const Arguments& arguments);

struct Output {
  const OutputKind& kind;
  std::string path;
  /// Several are linked.
  std::vector<std::string> inputs;
  /// What else the depfile lists: the installed drivers' files.
  std::vector<std::string> tools;
};

/// Throws now what would otherwise be found only after compiling.
void check_outputs(const Output& output, const Arguments& arguments);

/// Writes the output, with its data file and depfile. If any cannot be written, none is.
void write_outputs(const BuiltProgram& program, const Output& output, const Arguments& arguments,
                   std::ostream& log);

}  // namespace clpc::compiler
