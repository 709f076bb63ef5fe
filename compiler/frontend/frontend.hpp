// Clang, seen from the rest of the compiler: files go in, and plain data comes out.
#pragma once

#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "compiler/frontend/environment.hpp"
#include "compiler/options/input.hpp"
#include "interface/interface.hpp"
#include "source/hints.hpp"

namespace clang {
class CompilerInstance;
}

namespace clpc::compiler {

/// A predefined macro that the program tested or expanded, and what the parse assumed of it.
struct MacroUse {
  std::string name;
  /// Nothing if it was undefined.
  std::optional<std::string> value;
  /// More than its being defined mattered.
  bool expanded = false;
  /// False if the name was only pasted, quoted or given to a pragma while it was undefined, and for
  /// a question to the compiler, whose whole text is then the name: `__has_builtin(x)`.
  bool is_branched_on = true;

  bool operator==(const MacroUse&) const = default;
};

struct Preprocessing {
  source::Hints hints;
  /// Of the tokens and pragmas that came out.
  std::string token_digest;
  /// In the order of first use.
  std::vector<MacroUse> macro_uses;
};

struct Parse {
  bool valid = false;
  Interface interface;
  Preprocessing preprocessing;
};

enum class Depth : std::uint8_t {
  /// With warnings.
  everything,
  errors_only,
  /// Skips the bodies of functions.
  declarations,
};

/// Shares in a parse, and so spares one of its own.
class ParseObserver {
 public:
  virtual ~ParseObserver() = default;
  virtual void before(clang::CompilerInstance& compiler) = 0;
  /// While the syntax tree exists, and only if it has no error.
  virtual void after(clang::CompilerInstance& compiler) = 0;
};

/// Clang's diagnostics go to `log`.
Parse parse(const Input& input, const Environment& environment, Depth depth, std::ostream& log,
            ParseObserver* observer = nullptr);

/// What the preprocessor alone makes of a program.
struct TokenStream {
  /// A line for each token and for each pragma.
  std::string text;
  /// "FILE:LINE:COLUMN" for each line, if they were asked for.
  std::vector<std::string> places;
  /// Empty if there were none.
  std::string errors;
};

TokenStream preprocess(const Input& input, const Environment& environment, bool with_places);

/// As `clang -E` prints it, without the declarations of OpenCL's own types. Throws on errors.
std::string preprocessed_text(const Input& input, const Environment& environment,
                              std::ostream& log);

struct Fingerprint {
  /// Of the tokens and of the code that Clang makes of them, so that nothing which changes the
  /// program can leave it the same. Empty on an error.
  std::string digest;
  std::vector<MacroUse> macro_uses;

  bool is_same_program(const Fingerprint& other) const {
    return !digest.empty() && digest == other.digest;
  }
};

Fingerprint fingerprint(const Input& input, const Environment& environment);

/// The path of Clang's header with OpenCL's types and macros.
const std::string& builtins_header();

}  // namespace clpc::compiler
