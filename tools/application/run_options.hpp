// The command line of a command that runs an application. clpc and clpc-device share it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace clpc::tools {

struct RunOptions {
  std::vector<std::string> application;
  /// The recording. `replay` may have none.
  std::string folder;
  bool strict = false;
  bool stand_in = false;
  std::vector<std::string> poses;
  bool verifies = false;
  /// In units in the last place.
  std::uint64_t tolerance = 4;
  std::string report;
};

/// Moves what follows `--` to `application`.
void take_application(std::vector<std::string>& words, RunOptions& options);

void add_stand_in(CLI::App& app, RunOptions& options);
/// For `record` and `prune`.
void describe_posed_run(CLI::App& app, RunOptions& options);
void describe_replay(CLI::App& app, RunOptions& options);

inline constexpr const char* record_summary =
    "Runs a command, and adds the programs that it builds to a recording.";
inline constexpr const char* replay_summary =
    "Runs a command, and gives its driver a recording's machine code.";

}  // namespace clpc::tools
