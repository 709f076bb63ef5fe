#include "base/files.hpp"

#include <algorithm>
#include <cerrno>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "base/windows/api.hpp"

namespace clpc::base {
namespace {

int errno_of(DWORD error) {
  switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
      return ENOENT;
    case ERROR_FILE_EXISTS:
      return EEXIST;
    case ERROR_ACCESS_DENIED:
      return EACCES;
    case ERROR_SHARING_VIOLATION:
      return EBUSY;
    case ERROR_DISK_FULL:
      return ENOSPC;
    default:
      return EIO;
  }
}

/// Windows replaces no file while it is open, as it is for a moment in any reader or virus scanner,
/// and opens none while it is being replaced. So this tries for a while. Gives `errno`, or 0.
template <class Attempt>
int patiently(DWORD milliseconds, const Attempt& attempt) {
  const ULONGLONG end = GetTickCount64() + milliseconds;
  while (!attempt()) {
    const int code = errno_of(GetLastError());
    if ((code != EACCES && code != EBUSY) || GetTickCount64() >= end) {
      return code;
    }
    Sleep(2);
  }
  return 0;
}

OVERLAPPED at_offset(std::uint64_t offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return place;
}

}  // namespace

File open_file(const std::string& path, const char* mode) {
  const DWORD creation = mode[0] == 'r'        ? OPEN_EXISTING
                         : mode[0] == 'a'      ? OPEN_ALWAYS
                         : contains(mode, "x") ? CREATE_NEW
                                               : CREATE_ALWAYS;
  const DWORD access = contains(mode, "+") ? GENERIC_READ | GENERIC_WRITE
                       : mode[0] == 'r'    ? GENERIC_READ
                                           : GENERIC_WRITE;
  windows::Handle handle;
  errno = patiently(100, [&] {
    handle = windows::open_shared(path, access, creation);
    return handle != nullptr;
  });
  return windows::as_stream(std::move(handle), replaced(mode, "x", "").c_str());
}

bool lock_file(std::FILE* file, bool waits) {
  // Far past the end, since nobody else can read or write a byte that is locked.
  OVERLAPPED place = at_offset(std::uint64_t{1} << 62);
  const DWORD flags = LOCKFILE_EXCLUSIVE_LOCK | (waits ? 0 : LOCKFILE_FAIL_IMMEDIATELY);
  return LockFileEx(windows::handle_of(file), flags, 0, 1, 0, &place) != 0 ||
         GetLastError() != ERROR_LOCK_VIOLATION;
}

/// A folder itself cannot be locked.
FolderLock::FolderLock(const std::string& folder) : file_{open_file(folder + "/.lock", "ab")} {
  if (file_) {
    lock_file(file_.get(), true);
  }
}

FolderLock::~FolderLock() = default;

void append_whole(const std::string& path, std::string_view bytes) {
  if (const windows::Handle file = windows::open_shared(path, FILE_APPEND_DATA, OPEN_EXISTING)) {
    DWORD written = 0;
    WriteFile(file.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr);
  }
}

std::size_t InputFile::read_some(char* to, std::size_t size, std::uint64_t offset) const {
  OVERLAPPED place = at_offset(offset);
  DWORD count = 0;
  ReadFile(windows::handle_of(file_.get()), to,
           static_cast<DWORD>(std::min<std::size_t>(size, 1 << 30)), &count, &place);
  return count;
}

File StagedFile::duplicate(std::FILE* file) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), windows::handle_of(file), GetCurrentProcess(), &copy, 0,
                  FALSE, DUPLICATE_SAME_ACCESS);
  return windows::as_stream(windows::Handle{copy}, "wb");
}

int StagedFile::take_place() const {
  return patiently(2000, [from = native_path(temporary_), to = native_path(path_)] {
    return MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) != 0;
  });
}

}  // namespace clpc::base
