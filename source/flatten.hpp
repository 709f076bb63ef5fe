// A program as one text that needs no file and no -D option.
//
// Nothing here is trusted: the compiler has Clang confirm that the text means what the files do.
// Under macros that Clang did not try, a wrong guess leads a driver to an `#error`.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "source/file_set.hpp"
#include "source/hints.hpp"

namespace clpc::source {

struct FlatSource {
  /// Each `#include` is replaced by its file, and conditions are left for the driver. Comments are
  /// left out, and so are branches that no OpenCL compiler takes. `#line` directives keep the
  /// user's file names and line numbers.
  std::string text;
  /// Of the text without those directives, so the same wherever the files are.
  std::string digest;
  /// Every macro that the text defines, under any condition.
  std::set<std::string> macros;
  /// Those that have markers.
  std::set<std::string> marked;
  /// The files' part of the text, without the definitions before it and without those directives.
  std::string body;
};

/// What a program is read from.
struct Roots {
  /// Has the `-D` options as directives.
  Inclusion definitions;
  /// Those of `-include`, and then the main file.
  std::vector<Inclusion> files;
  /// Gives a path as the text may hold it.
  std::function<std::string(const std::string&)> shown;
  /// Values for macros that a driver would give others, such as `__DATE__`.
  std::map<std::string, std::string> fixed_macros = {};
  /// Text to start with.
  std::string preamble = {};
};

FlatSource flatten(FileSet& files, const Roots& roots, const Hints& hints);

}  // namespace clpc::source
