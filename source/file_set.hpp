// The files that a program can include, under any condition.
#pragma once

#include <list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "source/directives.hpp"
#include "source/snapshot.hpp"

namespace clpc::source {

struct SourceFile {
  /// Normalised, and without its comments.
  std::string text;
  Directives directives;
  /// Each `#if` has its `#endif`, and the other way round.
  bool is_balanced = true;
  /// The macro of an include guard around the whole file.
  std::string guard = {};
};

/// A file as an `#include` found it.
struct Inclusion {
  /// The same for all links to the file.
  const SourceFile* file = nullptr;
  /// The path that Clang gives it in diagnostics and in `__FILE__`.
  std::string name;
  /// Where `#include_next` goes on, among the `-I` folders.
  std::size_t next_folder = 0;
};

/// What an `#include` or a `__has_include` asks for.
struct Wanted {
  std::string name;
  bool is_angled = false;
  /// As `#include_next` does.
  bool is_next = false;
};

/// Searches as Clang does.
class FileSet {
 public:
  FileSet(Snapshot& snapshot, const std::vector<std::string>& include_folders, Dialect dialect);
  FileSet(const FileSet&) = delete;
  FileSet& operator=(const FileSet&) = delete;
  virtual ~FileSet() = default;

  Dialect dialect() const { return dialect_; }

  Inclusion open(const std::string& path);
  /// A file that is not on disk.
  Inclusion supply(const std::string& name, std::string_view text);

  virtual std::optional<Inclusion> find(const Wanted& wanted, const Inclusion& from);

 private:
  std::optional<Inclusion> open_if_there(const std::string& path);

  Snapshot& snapshot_;
  Dialect dialect_;
  std::vector<std::string> folders_;
  /// By their numbers in the snapshot.
  std::map<std::size_t, SourceFile> files_;
  std::list<SourceFile> supplied_;
};

}  // namespace clpc::source
