#pragma once

#include "base/process/scratch.hpp"
#include "recording/files/folder.hpp"
#include "tools/command_line/arguments.hpp"

namespace clpc::tools {

/// From what a driver was given. Throws "SUBJECT has the option…" on one that only a driver knows.
SourceOptions source_options_of(const std::string& options, const std::string& subject);

/// A recorded program as clpc's own compiler takes it, with its files laid out for as long as this
/// lives.
class RecordedInputs {
 public:
  /// Throws if only a driver can build it.
  RecordedInputs(const recording::Location& location, const recording::Recorded& program);

  /// One for each unit.
  const std::vector<Input>& inputs() const { return inputs_; }

  /// Where the recording has the file that the compiler read at this path. Empty if it is none of
  /// the program's.
  std::string stored_path(const std::string& path) const;

 private:
  Input lay_out(const recording::Unit& unit, const recording::Location& location);
  void note_file(const std::string& path, const std::string& stored);

  process::ScratchFolder scratch_;
  std::vector<Input> inputs_;
  /// By the files' identities.
  std::map<std::string, std::string> stored_paths_;
};

}  // namespace clpc::tools
