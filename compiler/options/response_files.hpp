#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clpc::compiler {

struct ExpandedCommand {
  std::vector<std::string> words;
  /// Those that were read, nested ones too.
  std::vector<std::string> files;
};

/// A pipe gives its words only once, so a first look at a command must refuse it or
/// leave it as a word.
enum class Pipes : std::uint8_t { read, refuse, leave };

/// Replaces each `@file` with the arguments in it, split as GCC does.
ExpandedCommand expand_response_files(const std::vector<std::string>& arguments,
                                      Pipes pipes = Pipes::read);

}  // namespace clpc::compiler
