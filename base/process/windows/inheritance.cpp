#include "base/process/inheritance.hpp"

#include "base/paths.hpp"
#include "base/windows/api.hpp"
#include "clpc/error.hpp"

namespace clpc::process {

namespace windows = base::windows;

void Inheritance::prefer_library(const std::string& path, const std::string& program) {
  const std::filesystem::path library = base::native_path(path).make_preferred();
  // Descendants search this folder before the system's. That reaches a program in a folder that
  // cannot be written, and one that a script starts. Wine does not pass it on.
  SetDllDirectoryW(library.parent_path().c_str());

  std::filesystem::path beside = windows::text_from([&](wchar_t* text, DWORD room) {
    return SearchPathW(nullptr, base::native_path(program).c_str(), L".exe", room, text, nullptr);
  });
  if (beside.empty()) {
    return;
  }
  const std::string place = base::path_text(beside.replace_filename(library.filename()));
  try {
    if (!base::exists(place)) {
      base::write_file(place, base::read_file(path));
      library_copy_ = place;
    }
  } catch (const Error&) {
    return;
  }
  HANDLE held = CreateFileW(beside.c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING,
                            0, nullptr);
  library_ =
      windows::as_stream(windows::Handle{held != INVALID_HANDLE_VALUE ? held : nullptr}, "rb");
}

void Inheritance::forget_library() {
  SetDllDirectoryW(nullptr);
  library_.reset();
  if (!library_copy_.empty()) {
    DeleteFileW(base::native_path(library_copy_).c_str());
  }
}

}  // namespace clpc::process
