// A program and its headers, as plain data. Trees share their folders, so that one command can
// compile many of them. Each file's name has its tree's seed.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clpc::test::includes {

using Words = std::vector<std::string>;

/// The programs are in the first. The others are given with `-I`, and the last is a link.
inline const Words folders{"src", "first", "second", "third"};

struct File {
  enum class Kind : std::uint8_t {
    text,
    /// Written over the file that is there, so that its inode stays.
    edited,
    symbolic_link,
    hard_link,
    folder,
    absent,
    /// Only its time stamp changes.
    touched,
  };

  std::string path;
  Kind kind = Kind::text;
  /// The text, or the path that a link leads to.
  std::string content = {};
};

/// One change to a command's inputs. With no path, no file changes.
struct Change {
  std::string name = "none";
  File file = {};
};

struct Tree {
  unsigned seed = 0;
  std::string program;
  /// A link comes after the file that it leads to.
  std::vector<File> files;
  /// The names of the features that it may use.
  Words features;
  Change change;
};

void create_folders(const std::string& root);

/// Replaces what is there. All files get the same time stamp, so it never gives a change away.
void put_file(const std::string& root, const File& file);

}  // namespace clpc::test::includes
