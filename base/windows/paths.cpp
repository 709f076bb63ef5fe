#include "base/paths.hpp"

#include "base/text.hpp"
#include "base/windows/api.hpp"
#include "clpc/error.hpp"

namespace clpc::base {

std::filesystem::path native_path(const std::string& path) {
  std::wstring wide(path.size(), L'\0');
  const int size = static_cast<int>(path.size());
  wide.resize(
      MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path.data(), size, wide.data(), size));
  if (wide.empty() && !path.empty()) {
    throw Error{"the path '" + path + "' is not UTF-8"};
  }
  return wide;
}

std::string path_text(const std::filesystem::path& path) {
  std::string text(3 * path.native().size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, path.c_str(), static_cast<int>(path.native().size()),
                                  text.data(), static_cast<int>(text.size()), nullptr, nullptr));
  return text;
}

std::string file_identity(const std::string& path) {
  const windows::Handle file = windows::open_shared(path, 0, OPEN_EXISTING);
  BY_HANDLE_FILE_INFORMATION facts{};
  if (!file || GetFileInformationByHandle(file.get(), &facts) == 0) {
    return path;
  }
  const std::uint64_t number = std::uint64_t{facts.nFileIndexHigh} << 32 | facts.nFileIndexLow;
  // Some network drives number no file.
  return number == 0 || number == UINT64_MAX
             ? absolute_path(path)
             : std::to_string(facts.dwVolumeSerialNumber) + ":" + std::to_string(number);
}

void link_file(const std::string& existing, const std::string& name) {
  std::filesystem::create_hard_link(native_path(existing), native_path(name));
}

std::string anonymous_working_folder() {
  const std::filesystem::path folder = std::filesystem::current_path();
  if (!contains(path_text(folder), " ")) {
    return with_slashes(path_text(folder));
  }
  return with_slashes(path_text(windows::text_from(
      [&](wchar_t* text, DWORD room) { return GetShortPathNameW(folder.c_str(), text, room); })));
}

}  // namespace clpc::base
