// What the code for Windows shares.
#pragma once

#include <windows.h>

#include <memory>
#include <string>

#include "base/files.hpp"

namespace clpc::base::windows {

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

/// `CreateFileW` for a file or a folder, which others may still read, write, rename and remove.
/// Null on failure.
Handle open_shared(const std::string& path, DWORD access, DWORD creation, DWORD flags = 0);

/// The stream owns the handle. Null for null.
File as_stream(Handle handle, const char* mode);
HANDLE handle_of(std::FILE* file);

/// Of the last call that failed.
std::string last_error();

/// For a function that fills a buffer with a text and gives its length.
template <class Fill>
std::wstring text_from(Fill fill) {
  std::wstring text(32768, L'\0');  // No path and no variable is longer.
  text.resize(fill(text.data(), static_cast<DWORD>(text.size())));
  return text;
}

}  // namespace clpc::base::windows
