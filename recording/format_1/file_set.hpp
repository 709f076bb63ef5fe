// The files that a program can include, under any condition.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "recording/format_1/inclusions.hpp"
#include "source/directives.hpp"
#include "source/reading.hpp"

namespace clpc::format_1 {

using source::Directive;
using source::Directives;
using source::header_name;
using source::is_name_letter;
using source::max_source_size;
using source::normalised;
using source::read_source;
using source::scan_directives;
using source::Word;

struct SourceFile {
  /// From `file_identity`.
  std::string identity;
  /// Normalised.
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

class FileSet {
 public:
  explicit FileSet(std::vector<std::string> include_folders)
      : folders_{std::move(include_folders)} {}

  /// From now on it searches as any driver might: first among these headers, by name, and also in
  /// the working folder. Drivers put that folder before or after the others, so if it makes a
  /// difference, `find` throws.
  void search_as_drivers(const std::map<std::string, std::string>& headers);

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

  std::optional<Inclusion> find_in_folders(const std::string& name, std::size_t first);

  std::vector<std::string> folders_;
  std::optional<std::map<std::string, Inclusion>> drivers_headers_;
  std::map<std::string, SourceFile> files_;
  std::vector<std::string> names_;
  std::set<std::string> canonical_names_;
  std::set<std::string> searched_;
};

}  // namespace clpc::format_1
