// The joined text while it is being written, with the user's file names and line numbers.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace clpc::source {

/// How one open file's lines are numbered and named. Once the file has had a `#line` of its own
/// that may or may not have counted, macros in the text keep track of that.
struct Numbering {
  /// How many files are open around it, which keeps its macros apart from theirs.
  std::size_t depth = 0;
  /// The string literals that `__FILE__` can be.
  std::set<std::string> names;
  /// What can have been added to the real line numbers.
  std::set<long> shifts{0};

  std::string name_macro() const { return "__clpc_file_" + std::to_string(depth); }
  std::string shift_macro() const { return "__clpc_shift_" + std::to_string(depth); }
};

class Output {
 public:
  /// `subject` names the program in an error.
  explicit Output(std::string subject) : subject_{std::move(subject)} {}

  /// Throws if the text grows past its limit.
  void write(std::string_view text);
  /// The same, for what depends on where the files are.
  void write_place(std::string_view text);

  /// Makes the next line that line of the user's file.
  void mark(const Numbering& numbering, long line);

  /// Stops a driver that comes this way.
  void write_error(const std::string& message);

  std::string text;
  /// Without what `write_place` wrote.
  std::string placeless_text;

 private:
  std::string subject_;
};

}  // namespace clpc::source
