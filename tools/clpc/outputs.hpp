// From a built program to the files that were asked for.
#pragma once

#include <string>

#include "compiler/pipeline/build.hpp"
#include "tools/clpc/arguments.hpp"
#include "tools/shortcuts/output_files.hpp"

namespace clpc::tools {

struct OutputKind {
  std::string extension;
  /// What to build if `-t` names no target or, if it `needs_target`, what to suggest.
  const char* default_target = "spirv";
  bool needs_target = false;
  bool (*holds)(const bundle::Image&) = nullptr;

  bool is_bare_image() const { return holds != nullptr; }
};

/// By `--emit`, or else by the output's extension. Throws on an unknown one.
OutputKind output_kind(const Arguments& arguments);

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

/// The output, with its data file and depfile.
std::vector<OutputFile> make_outputs(const BuiltProgram& program, const Output& output,
                                     const Arguments& arguments, std::ostream& log);

}  // namespace clpc::tools
