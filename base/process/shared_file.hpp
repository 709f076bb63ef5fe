// Files that this process's descendants can open, with no room needed in any folder.
#pragma once

#include <string>

namespace clpc::process {

/// It can be opened until this object goes away.
class SharedFile {
 public:
  static SharedFile in_memory(const std::string& content);
  /// Another name for a file or a folder, which has no space and no colon.
  static SharedFile alias_of(const std::string& path);

  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  ~SharedFile();

  std::string path() const;

 private:
  explicit SharedFile(int descriptor) : descriptor_{descriptor} {}

  int descriptor_;
};

}  // namespace clpc::process
