// Files that this process's descendants can open, and that nothing is left of when it ends.
#pragma once

#include <string>

#include "base/files.hpp"

namespace clpc::process {

/// It can be opened until this object goes away.
class SharedFile {
 public:
  /// On Linux, it needs no room in any folder.
  static SharedFile in_memory(const std::string& content);
  /// A name for a file or a folder that can stand in a list of paths.
  static SharedFile listable(const std::string& path);

  const std::string& path() const { return path_; }

 private:
  SharedFile(base::File file, std::string path) : file_{std::move(file)}, path_{std::move(path)} {}

  base::File file_;
  std::string path_;
};

}  // namespace clpc::process
