// The user's files, as one compilation sees them.
#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace clpc::source {

/// Looks at each path once, and gives the same answer ever after. Clang and the scanner both read
/// through it. So they cannot see different files, even while someone edits them, and `paths` and
/// `state` tell all that a result can depend on.
class Snapshot {
 public:
  enum class Kind : std::uint8_t { absent, folder, file, special };

  struct Node {
    Kind kind = Kind::absent;
    /// Links to one file or folder share a node, and so this number.
    std::size_t number = 0;
    std::string bytes = {};
    /// Why a file cannot be a source.
    std::exception_ptr problem = {};
  };

  const Node& at(const std::string& path);

  /// Throws unless the path is a file that `read_source` takes.
  const std::string& read(const std::string& path);

  /// Differs if a compiler could tell the difference, given that the same paths were looked at
  /// before.
  std::string state(const std::string& path);

  /// Every path that was looked at, in that order.
  const std::vector<std::string>& paths() const { return paths_; }
  /// Those that were read, one for each name in a folder.
  const std::vector<std::string>& files() const { return files_; }

  /// The paths and names that went into an output, where a prefix map may have changed them.
  std::set<std::string> shown_names;

  /// From now on, `at` throws for a new path. This is for a child process, whose findings would be
  /// lost.
  void close() { is_closed_ = true; }

 private:
  Node look_at(const std::string& path) const;

  std::map<std::string, const Node*> by_path_;
  std::map<std::string, Node> by_identity_;
  std::vector<std::string> paths_;
  std::vector<std::string> files_;
  std::set<std::string> read_places_;
  bool is_closed_ = false;
};

}  // namespace clpc::source
