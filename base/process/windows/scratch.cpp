#include "base/process/scratch.hpp"

#include "base/paths.hpp"
#include "base/process/windows/shared.hpp"
#include "base/text.hpp"

namespace clpc::process {
namespace {

namespace fs = std::filesystem;

/// A folder is in use while a temporary file has its name without this.
constexpr std::string_view folder_suffix = ".scratch";

void remove_abandoned(const std::string& parent) {
  for (const std::string& name : base::names_in(parent)) {
    const std::string path = base::path_under(parent, name);
    if (base::starts_with(name, "clpc-") && base::ends_with(name, folder_suffix) &&
        !base::windows::open_shared(path.substr(0, path.size() - folder_suffix.size()), 0,
                                    OPEN_EXISTING)) {
      std::error_code ignored;
      fs::remove_all(base::native_path(path), ignored);
    }
  }
}

}  // namespace

ScratchFolder::ScratchFolder() : path_{temporary_name()}, in_use_{temporary_file_at(path_, "")} {
  remove_abandoned(base::parent_of(path_));
  path_ += folder_suffix;
  fs::create_directory(base::native_path(path_));
}

// NOLINTNEXTLINE(bugprone-exception-escape): the constructor has converted this path already.
ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(base::native_path(path_), ignored);
}

std::string ScratchFolder::anonymous(const std::string& folder) {
  return folder;
}

}  // namespace clpc::process
