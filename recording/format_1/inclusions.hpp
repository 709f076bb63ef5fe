// What only a preprocessor can tell about the files that a program includes.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace clpc::format_1 {

/// A line of a file, which is named by `file_identity`.
struct Place {
  std::string file;
  unsigned line = 0;

  bool operator<(const Place& other) const {
    return std::tie(file, line) < std::tie(other.file, other.line);
  }
  bool operator==(const Place& other) const { return file == other.file && line == other.line; }
};

/// One execution of an `#include MACRO`.
struct ComputedInclude {
  Place place;
  /// The macros that were expanded, with where each was defined.
  std::map<std::string, Place> macros;
  std::string name;
  bool angled = false;
};

struct Inclusions {
  std::vector<ComputedInclude> computed_includes;
  /// For each file, how many times it was open at once.
  std::map<std::string, unsigned> nesting;
};

/// The name under which the command line's definitions are read.
inline constexpr const char* command_line_file = "/<command line>";

}  // namespace clpc::format_1
