// A program as one text that needs no file and no -D option.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "recording/format_1/file_set.hpp"
#include "source/image_text.hpp"

namespace clpc::format_1 {

struct FlatSource {
  /// Each `#include` is replaced by its file, in every branch, and all conditions are left for the
  /// driver. `#line` directives keep the user's file names and line numbers.
  std::string text;
  /// Of the text without those directives, so the same wherever the files are.
  std::string digest;
  std::vector<std::string> files;
  /// Every path at which a file was looked for, found or not.
  std::set<std::string> searched;
  /// Every macro that the text defines, under any condition.
  std::set<std::string> macros;
};

/// The files that a program is read from, first to last.
struct Roots {
  /// Has the `-D` options as directives.
  Inclusion definitions;
  std::vector<Inclusion> files;
  /// Text to start with.
  std::string preamble = {};
  /// The driver will get the definitions as options, so the text needs only their markers.
  bool leaves_definitions_out = false;
  /// Gives a path as the text may hold it.
  std::function<std::string(const std::string&)> shown;
};

/// `observed` is what the preprocessor did, or can do, in every branch.
FlatSource flatten(FileSet& files, const Roots& roots, const Inclusions& observed);

}  // namespace clpc::format_1
