// Clang's only way to the user's files.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include "source/snapshot.hpp"

namespace clpc::compiler {

class SnapshotFileSystem : public llvm::vfs::ProxyFileSystem {
 public:
  explicit SnapshotFileSystem(std::shared_ptr<source::Snapshot> snapshot)
      : ProxyFileSystem{llvm::vfs::getRealFileSystem()}, snapshot_{std::move(snapshot)} {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;
  /// No folder can be listed.
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine& path, std::error_code& error) override;

  /// Nothing can be thrown through Clang, so it only got an error code.
  void rethrow_problem() const;

 private:
  std::error_code keep_problem();

  std::shared_ptr<source::Snapshot> snapshot_;
  std::exception_ptr problem_;
};

}  // namespace clpc::compiler
