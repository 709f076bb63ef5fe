#pragma once

#include <optional>
#include <string>

#include "base/files.hpp"

namespace clpc::recording {

/// Writes a recording's files, and keeps out other writers, of this process too. Readers need no
/// lock, since files are replaced whole.
class FolderWriter {
 public:
  /// Creates the folder. With a `umask`, that counts for new files in the place of this process's.
  explicit FolderWriter(std::string folder, std::optional<unsigned> umask = {});

  const std::string& folder() const { return folder_; }

  /// Names are relative to the folder. A file that has the content already is left alone.
  void write(const std::string& name, const std::string& content) const;
  void append(const std::string& name, const std::string& content) const;
  void rename(const std::string& name, const std::string& new_name) const;
  void remove(const std::string& name) const;

 private:
  void apply_umask(const std::string& path, unsigned mode) const;

  std::string folder_;
  std::optional<unsigned> umask_;
  base::FolderLock lock_;
};

}  // namespace clpc::recording
