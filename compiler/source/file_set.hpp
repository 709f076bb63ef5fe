// The files that a program can include, under any condition.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/frontend/directives.hpp"
#include "compiler/frontend/frontend.hpp"

namespace clpc::compiler {

inline constexpr std::size_t max_source_size = std::size_t{64} << 20;

struct SourceFile {
  /// From `file_identity`.
  std::string identity;
  /// With no byte order mark, and with every line ended by a plain newline.
  std::string text;
  Directives directives;
  /// The macro of an include guard around the whole file.
  std::string guard;
  /// It has `#pragma once` somewhere, and there outside any condition.
  bool mentions_once = false;
  bool always_once = false;
};

/// A file as an `#include` found it.
struct Inclusion {
  const SourceFile* file = nullptr;
  /// The path that Clang's diagnostics give it.
  std::string name;
  /// Where `#include_next` goes on, among the `-I` folders.
  std::size_t next_folder = 0;
};

/// Throws unless the file can be read, is within the size limit and is not UTF-16.
std::string read_source(const std::string& path);

/// The file name and whether it is `<angled>`, if the word is one.
std::optional<std::pair<std::string, bool>> header_name(const std::string& word);

class FileSet {
 public:
  explicit FileSet(const SourceOptions& options) : options_{options} {}

  Inclusion open(const std::string& path);
  /// A file that is not on disk.
  Inclusion supply(const std::string& path, const std::string& name, const std::string& text);

  /// Searches as Clang does. `next` is for `#include_next`.
  std::optional<Inclusion> find(const std::string& name, bool angled, const Inclusion& from,
                                bool next);

  /// Every file on disk that was opened or found, in that order.
  const std::vector<std::string>& names() const { return names_; }
  /// Every path that was tried, whether or not it had a file.
  const std::set<std::string>& searched() const { return searched_; }

 private:
  bool is_there(const std::string& path);

  const SourceOptions& options_;
  std::map<std::string, SourceFile> files_;
  std::vector<std::string> names_;
  std::set<std::string> canonical_names_;
  std::set<std::string> searched_;
};

}  // namespace clpc::compiler
