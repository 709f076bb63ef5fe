#include "compiler/frontend/file_system.hpp"

#include "compiler/frontend/frontend.hpp"

namespace clpc::compiler {
namespace {

using llvm::vfs::Status;
using source::Snapshot;

class SnapshotFile : public llvm::vfs::File {
 public:
  SnapshotFile(Status status, const std::string& bytes)
      : status_{std::move(status)}, bytes_{bytes} {}

  llvm::ErrorOr<Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, int64_t,
                                                               bool, bool) override {
    return llvm::MemoryBuffer::getMemBuffer(bytes_, name.str());
  }
  std::error_code close() override { return {}; }

 private:
  Status status_;
  const std::string& bytes_;
};

}  // namespace

std::error_code SnapshotFileSystem::keep_problem() {
  if (!problem_) {
    problem_ = std::current_exception();
  }
  return std::make_error_code(std::errc::io_error);
}

void SnapshotFileSystem::rethrow_problem() const {
  if (problem_) {
    std::rethrow_exception(problem_);
  }
}

llvm::ErrorOr<Status> SnapshotFileSystem::status(const llvm::Twine& path) try {
  namespace fs = llvm::sys::fs;
  if (path.str() == builtins_header()) {
    return ProxyFileSystem::status(path);
  }
  const Snapshot::Node& node = snapshot_->at(path.str());
  if (node.kind == Snapshot::Kind::absent) {
    return std::make_error_code(std::errc::no_such_file_or_directory);
  }
  // With no time, and on a device of its own.
  return Status{path,
                fs::UniqueID{UINT64_MAX, node.number},
                {},
                0,
                0,
                node.bytes.size(),
                node.kind == Snapshot::Kind::folder ? fs::file_type::directory_file
                                                    : fs::file_type::regular_file,
                fs::all_read};
} catch (const std::exception&) {
  return keep_problem();
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> SnapshotFileSystem::openFileForRead(
    const llvm::Twine& path) try {
  if (path.str() == builtins_header()) {
    return ProxyFileSystem::openFileForRead(path);
  }
  const llvm::ErrorOr<Status> found = status(path);
  if (!found || found->isDirectory()) {
    return found ? std::make_error_code(std::errc::is_a_directory) : found.getError();
  }
  return std::make_unique<SnapshotFile>(*found, snapshot_->read(path.str()));
} catch (const std::exception&) {
  return keep_problem();
}

llvm::vfs::directory_iterator SnapshotFileSystem::dir_begin(const llvm::Twine& /*path*/,
                                                            std::error_code& error) {
  error = std::make_error_code(std::errc::operation_not_permitted);
  return {};
}

}  // namespace clpc::compiler
