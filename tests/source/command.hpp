// The command that compiles a batch of trees. It follows from the seed alone, so a tree that failed
// in a batch can be tried again by itself.
#pragma once

#include <optional>

#include "source/tree.hpp"

namespace clpc::test::includes {

/// Each run of this many seeds is two batches: its first tree, which gets `-o`, and the others.
inline constexpr unsigned seeds_per_round = 50;

struct Command {
  bool has_one_output = false;
  bool has_werror = false;
  std::string target = "source";
  /// Those that Clang takes too.
  Words options;
  /// What clpc gets in their place, if they are in a response file.
  std::optional<std::string> response_file;
  /// SOURCE_DATE_EPOCH, or empty.
  std::string epoch;
  /// Inputs that belong to no tree.
  std::vector<File> files;
};

struct CommandPair {
  Command before;
  Command after;
  /// If it has no name, the command stays and each tree has its own change.
  Change change{""};
};

CommandPair commands_for(unsigned seed);

/// The words that run it, in the trees' folder. The outputs go to "out".
Words command_line(const Command& command, const std::string& compiler,
                   const std::vector<Tree>& trees);

std::string output_of(const Tree& tree, const std::string& extension);

}  // namespace clpc::test::includes
