#include "recording/files/writer.hpp"

#include <cstring>

#include "base/paths.hpp"
#include "clpc/error.hpp"

namespace clpc::recording {
namespace {

namespace fs = std::filesystem;

std::string created(const std::string& folder) {
  std::error_code error;
  if (fs::create_directories(base::native_path(folder), error); error) {
    throw Error{"cannot create the folder '" + folder + "': " + error.message()};
  }
  return folder;
}

}  // namespace

FolderWriter::FolderWriter(std::string folder, std::optional<unsigned> umask)
    : folder_{std::move(folder)}, umask_{umask}, lock_{created(folder_)} {}

void FolderWriter::apply_umask(const std::string& path, unsigned mode) const {
  if (std::error_code ignored; umask_) {
    fs::permissions(base::native_path(path), fs::perms{mode & ~*umask_}, ignored);
  }
}

void FolderWriter::write(const std::string& name, const std::string& content) const {
  const std::string path = base::path_under(folder_, name);
  std::error_code ignored;
  if (fs::file_size(base::native_path(path), ignored) == content.size() &&
      base::read_file(path) == content) {
    return;
  }
  if (fs::create_directory(base::native_path(path).parent_path(), ignored)) {
    apply_umask(base::parent_of(path), 0777);
  }
  base::write_file(path, content);
  apply_umask(path, 0666);
}

void FolderWriter::append(const std::string& name, const std::string& content) const {
  const std::string path = base::path_under(folder_, name);
  const base::File file = base::open_file(path, "ab");
  if (!file || std::fwrite(content.data(), 1, content.size(), file.get()) != content.size() ||
      std::fflush(file.get()) != 0) {
    throw Error{"cannot write '" + path + "': " + std::strerror(errno)};
  }
  apply_umask(path, 0666);
}

void FolderWriter::rename(const std::string& name, const std::string& new_name) const {
  const fs::path folder = base::native_path(folder_);
  fs::rename(folder / base::native_path(name), folder / base::native_path(new_name));
}

void FolderWriter::remove(const std::string& name) const {
  const std::string path = base::path_under(folder_, name);
  std::error_code error;
  if (fs::remove(base::native_path(path), error); error) {
    throw Error{"cannot remove '" + path + "': " + error.message()};
  }
}

}  // namespace clpc::recording
