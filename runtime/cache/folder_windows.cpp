// A folder under %LOCALAPPDATA% inherits an access list that admits only its user.
#ifdef _WIN32

#include <io.h>
#include <sys/utime.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "cache/folder.hpp"
#include "clpc/error.hpp"
#include "system/files.hpp"
#include "system/paths.hpp"
#include "system/text.hpp"

namespace clpc::cache {

using detail::native_path;

std::string root_folder() {
  if (std::getenv("CLPC_CACHE_DIR") != nullptr) {
    return detail::environment("CLPC_CACHE_DIR");
  }
  const std::string data = detail::environment("LOCALAPPDATA");
  return _waccess(native_path(data).c_str(), 0) == 0 ? data + "/clpc" : "";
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
  if (_waccess(native_path(path).c_str(), 0) != 0) {
    return std::nullopt;
  }
  const detail::InputFile file{path};
  if (file.size() > limit) {
    throw Error{"'" + path + "' is not an entry of this cache"};
  }
  return file.read(0, file.size());
}

std::vector<FileFacts> list_files(const std::string& folder,
                                  bool (*is_wanted)(std::string_view name)) {
  std::vector<FileFacts> files;
  _wfinddata64_t found{};
  const intptr_t search =
      folder.empty() ? -1 : _wfindfirst64(native_path(folder + "/*").c_str(), &found);
  if (search != -1) {
    do {
      const std::string name = detail::path_text(found.name);
      if ((found.attrib & _A_SUBDIR) == 0 && is_wanted(name)) {
        files.push_back({name, static_cast<std::uint64_t>(found.size), found.time_write});
      }
    } while (_wfindnext64(search, &found) == 0);
    _findclose(search);
  }
  return files;
}

void mark_as_used(const std::string& path) {
  _wutime(native_path(path).c_str(), nullptr);
}

std::string remove_file(const std::string& path) {
  return _wunlink(native_path(path).c_str()) == 0 || errno == ENOENT
             ? ""
             : "cannot remove '" + path + "': " + std::strerror(errno);
}

std::uint64_t largest_writable_file() {
  return UINT64_MAX;
}

}  // namespace clpc::cache

#endif
