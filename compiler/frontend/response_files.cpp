#include "compiler/frontend/response_files.hpp"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "base/failure.hpp"

namespace clpc::compiler {
namespace {

struct RecordingFileSystem : llvm::vfs::ProxyFileSystem {
  RecordingFileSystem() : ProxyFileSystem{llvm::vfs::getRealFileSystem()} {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(
      const llvm::Twine& path) override {
    // No build could depend on a pipe, such as `@<(command)`.
    if (llvm::sys::fs::is_regular_file(path)) {
      opened.push_back(path.str());
    }
    return ProxyFileSystem::openFileForRead(path);
  }

  std::vector<std::string> opened;
};

}  // namespace

ExpandedCommand expand_response_files(const std::vector<std::string>& arguments) {
  llvm::SmallVector<const char*> words;
  for (const std::string& argument : arguments) {
    words.push_back(argument.c_str());
  }
  llvm::BumpPtrAllocator allocator;
  RecordingFileSystem files;
  llvm::cl::ExpansionContext context{allocator, llvm::cl::TokenizeGNUCommandLine};
  if (llvm::Error error = context.setVFS(&files).expandResponseFiles(words)) {
    throw base::setup_failure(llvm::toString(std::move(error)));
  }
  return {{words.begin(), words.end()}, files.opened};
}

}  // namespace clpc::compiler
