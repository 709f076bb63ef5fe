#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/store/folder.hpp"
#include "base/this_process.hpp"
#include "clpc/error.hpp"

namespace clpc::base {

std::string root_folder() {
  if (!variables_starting_with("CLPC_CACHE_DIR=").empty()) {
    return environment("CLPC_CACHE_DIR");
  }
  const std::string data = environment("LOCALAPPDATA");
  return is_folder(data) ? data + "/clpc" : "";
}

void make_private_folder(const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(native_path(folder), error);
  if (error) {
    throw Error{"cannot create '" + folder + "': " + error.message()};
  }
}

std::optional<std::string> read_private_file(const std::string& folder, const std::string& name,
                                             std::uint64_t limit) {
  const std::string path = folder + "/" + name;
  if (!exists(path)) {
    return std::nullopt;
  }
  const InputFile file{path};
  if (file.size() > limit) {
    throw Error{"'" + path + "' is not an entry of this cache"};
  }
  return file.read(0, file.size());
}

std::uint64_t largest_writable_file() {
  return UINT64_MAX;
}

}  // namespace clpc::base
