// From a built program to the files that were asked for.
#pragma once

#include <string>

#include "compiler/options/built_program.hpp"
#include "tools/command_line/arguments.hpp"
#include "tools/command_line/output_files.hpp"

namespace clpc::tools {

struct OutputKind {
  std::string extension;
  /// What to build if `-t` names no target or, if it `needs_target`, what to suggest.
  const char* default_target = "spirv";
  bool needs_target = false;
  bool (*holds)(const bundle::Image&) = nullptr;

  bool is_bare_image() const { return holds != nullptr; }
};

/// What `--emit` says, or else the output's.
std::string output_extension(const Arguments& arguments);

/// By `--emit`, or else by the output's extension. Throws on an unknown one.
OutputKind output_kind(const Arguments& arguments);

struct Output {
  OutputKind kind;
  std::string path;
  /// Several are linked.
  std::vector<std::string> inputs;
  /// What else the depfile lists: the installed drivers' files.
  std::vector<std::string> tools;
};

/// For a file of one image, drops the others. Throws if none fits, or several do.
void drop_other_images(bundle::Contents& contents, const Output& output);

/// Throws now what would otherwise be found only after compiling.
void check_outputs(const Output& output, const Arguments& arguments);

/// The output, with its data file and depfile.
std::vector<OutputFile> make_outputs(const BuiltProgram& program, const Output& output,
                                     const Arguments& arguments, std::ostream& log);

}  // namespace clpc::tools
