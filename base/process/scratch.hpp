#pragma once

#include <string>

#include "base/process/primitives.hpp"

namespace clpc::process {

/// A private temporary folder, which is removed with all that it holds, even if this process is
/// killed. On Windows, that happens when the next one is made.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; }
  /// A path to it, for this process and its children, that says as little of the machine as can be.
  static std::string anonymous(const std::string& folder);
  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
  /// Open for as long as the folder is needed.
  base::File in_use_;
  /// What waits for that to close, if anything.
  ProcessId cleaner_ = 0;
};

/// Removes the staged files that killed processes left in the folder, the first time it is named.
void remove_leftovers(const std::string& folder);

/// Throws unless a file can be written at `path`. Lets a command fail before its long work. Also
/// removes the leftovers beside it.
void check_writable(const std::string& path);

}  // namespace clpc::process
