#include "base/process/scratch.hpp"

#include <chrono>
#include <set>

#include "base/failure.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"

namespace clpc::process {

namespace fs = std::filesystem;

void remove_leftovers(const std::string& folder) {
  static std::set<std::string> tidy;
  const std::string whole = base::absolute_path(base::path_under(folder, "."));
  if (!tidy.insert(whole).second) {
    return;
  }
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator{base::native_path(whole), ignored}) {
    const std::string name = base::path_text(entry.path().filename());
    if (!base::starts_with(name, base::staged_prefix) ||
        !base::ends_with(name, base::staged_suffix) ||
        !fs::is_regular_file(entry.symlink_status(ignored))) {
      continue;
    }
    // The writer of an empty one may be just about to lock it.
    const bool is_new =
        entry.file_size(ignored) == 0 &&
        entry.last_write_time(ignored) > fs::file_time_type::clock::now() - std::chrono::minutes{1};
    const base::File file = base::open_file(base::path_text(entry.path()), "r+b");
    if (!is_new && file && base::lock_file(file.get(), false)) {
      fs::remove(entry.path(), ignored);
    }
  }
}

void check_writable(const std::string& path) {
  remove_leftovers(base::parent_of(path));
  std::error_code ignored;
  const fs::file_status status = fs::status(base::native_path(path), ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    throw base::setup_failure("cannot write '" + path + "': it is " +
                              (fs::is_directory(status) ? "a folder" : "not a regular file"));
  }
  const base::StagedFile trial{path, ""};
}

}  // namespace clpc::process
