#pragma once

#include <sys/types.h>

#include <string>

namespace clpc::process {

/// A private temporary folder, which is removed with all that it holds, even if this process is
/// killed.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
  /// A shell that waits for the pipe to close, and then removes the folder.
  pid_t cleaner_ = 0;
  int pipe_ = -1;
};

/// Removes the staged files that killed processes left in the folder, the first time it is named.
void remove_leftovers(const std::string& folder);

/// Throws unless a file can be written at `path`. Lets a command fail before its long work. Also
/// removes the leftovers beside it.
void check_writable(const std::string& path);

}  // namespace clpc::process
