#include "base/windows/api.hpp"

#include <fcntl.h>
#include <io.h>

#include <system_error>

#include "base/paths.hpp"
#include "base/text.hpp"

namespace clpc::base::windows {

Handle open_shared(const std::string& path, DWORD access, DWORD creation, DWORD flags) {
  HANDLE handle = CreateFileW(native_path(path).c_str(), access,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              creation, flags | FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  return Handle{handle != INVALID_HANDLE_VALUE ? handle : nullptr};
}

File as_stream(Handle handle, const char* mode) {
  if (!handle) {
    return nullptr;
  }
  const int flags = mode[0] == 'a' ? _O_APPEND : 0;
  return File{_fdopen(_open_osfhandle(reinterpret_cast<intptr_t>(handle.release()), flags), mode)};
}

HANDLE handle_of(std::FILE* file) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file)));
}

std::string last_error() {
  const DWORD code = GetLastError();
  return trimmed(path_text(text_from([&](wchar_t* text, DWORD room) {
    return FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, code,
                          0, text, room / 2, nullptr);
  })));
}

}  // namespace clpc::base::windows
