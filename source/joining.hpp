// One pass over a program's files. Only flatten.cpp and the file writer use this.
#pragma once

#include <tuple>

#include "source/expansion.hpp"
#include "source/flatten.hpp"
#include "source/output.hpp"

namespace clpc::source {

/// What the start of the text must provide for, and so takes another pass to learn.
struct Plan {
  /// The macros that need a marker beside each of their definitions.
  std::set<std::string> marked;
  /// Those of `Roots::fixed_macros` that are used.
  std::set<std::string> built_ins = {};
  /// Whether these are used: `__has_include`, `__INCLUDE_LEVEL__`, and a `_Pragma` that may be for
  /// the preprocessor.
  bool tests_files = false;
  bool counts_levels = false;
  bool has_pragma_operators = false;

  auto fields() const {
    return std::tie(marked, built_ins, tests_files, counts_levels, has_pragma_operators);
  }
};

/// One pass over the program.
struct Joining {
  FileSet& files;
  const Roots& roots;
  const Hints& hints;
  Plan plan;

  Output output{roots.files.back().name};
  MacroTable macros = {};
  Expander expander{macros, hints.predefined};
  std::set<std::string> changed_macros = {};
  /// What follows the `#define` that stands for each file's `#pragma once`.
  std::map<const SourceFile*, Words> once_macros = {};
  std::vector<const SourceFile*> open_files = {};
  std::size_t includes = 0;
};

/// The `#error` in the place of text that is not written.
inline constexpr const char* left_out =
    "clpc left this out, expecting no OpenCL compiler to come here";

/// Writes a file and all that it includes, unless its `#pragma once` says not to.
/// `level` is its `__INCLUDE_LEVEL__`.
void write_file(Joining& joining, const Inclusion& inclusion, std::size_t level);

/// The directives, with no warning that they change the compiler's own macros.
std::string redefining_built_ins(const std::string& directives);

}  // namespace clpc::source
