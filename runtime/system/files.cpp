#include "system/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstring>

#include "clpc/error.hpp"
#include "objects/message.hpp"
#ifdef _WIN32
#include "system/paths.hpp"
#endif

namespace clpc::detail {
namespace {

#ifdef _WIN32

constexpr const char* separators = "/\\";
/// MinGW's C library has no "x".
constexpr const char* create_mode = "wb";

bool is_special(const std::string& path) {
  std::error_code ignored;
  const std::filesystem::file_status kind = status(native_path(path), ignored);
  return exists(kind) && !is_regular_file(kind);
}

void discard(const std::string& path) {
  _wremove(native_path(path).c_str());
}

/// Gives an `errno`. std::rename would not replace a file here.
int replace(const std::string& from, const std::string& to) {
  std::error_code error;
  std::filesystem::rename(native_path(from), native_path(to), error);
  return error.default_error_condition().value();
}

#else

// Without <filesystem>, which adds a megabyte to a program that links libstdc++ statically.
constexpr const char* separators = "/";
constexpr const char* create_mode = "wbx";

bool is_special(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode);
}

void discard(const std::string& path) {
  std::remove(path.c_str());
}

int replace(const std::string& from, const std::string& to) {
  return std::rename(from.c_str(), to.c_str()) == 0 ? 0 : errno;
}

#endif

Error file_error(const char* action, const std::string& path, int code) {
  return Error{message({"cannot ", action, " '", path, "': ", std::strerror(code)})};
}

/// Short, so that it fits wherever `path` does. The clock tells apart processes in different
/// containers, which can have the same id.
std::string temporary_beside(const std::string& path) {
  static std::atomic<unsigned> count{0};
  const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
  return message({std::string_view{path.data(), path.find_last_of(separators) + 1}, ".clpc-",
                  static_cast<unsigned>(getpid()), "-", static_cast<std::uint64_t>(now), "-",
                  count++, ".tmp"});
}

}  // namespace

File open_file(const std::string& path, const char* mode) {
#ifdef _WIN32
  return File{_wfopen(native_path(path).c_str(), native_path(mode).c_str())};
#else
  return File{std::fopen(path.c_str(), mode)};
#endif
}

InputFile::InputFile(std::string path) : path_{std::move(path)} {
  // Checked before opening, which would block on a named pipe.
  if (is_special(path_)) {
    throw_error({"cannot read '", path_, "': it is not a regular file"});
  }
  file_ = open_file(path_, "rb");
  struct stat status{};
  if (!file_ || fstat(fileno(file_.get()), &status) != 0) {
    throw file_error("read", path_, errno);
  }
  size_ = static_cast<std::uint64_t>(status.st_size);
}

std::string InputFile::read(std::uint64_t offset, std::uint64_t size) const {
  std::string bytes(static_cast<std::size_t>(size), '\0');
  const std::lock_guard lock{position_};
  if (std::fseek(file_.get(), static_cast<long>(offset), SEEK_SET) != 0 ||
      std::fread(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    throw_error({"cannot read '", path_, "': it ends early"});
  }
  return bytes;
}

std::string read_file(const std::string& path) {
  const InputFile file{path};
  return file.read(0, file.size());
}

StagedFile::StagedFile(std::string path, std::string_view content)
    : path_{std::move(path)}, temporary_{temporary_beside(path_)} {
  File file = open_file(temporary_, create_mode);
  if (!file) {
    throw file_error("write", path_, errno);
  }
  const bool written = std::fwrite(content.data(), 1, content.size(), file.get()) == content.size();
  if (std::fclose(file.release()) != 0 || !written) {
    const int code = errno;
    discard(temporary_);
    throw file_error("write", path_, code);
  }
}

StagedFile::~StagedFile() {
  if (!temporary_.empty()) {
    discard(temporary_);
  }
}

void StagedFile::commit() {
  if (const int code = replace(temporary_, path_); code != 0) {
    throw file_error("write", path_, code);
  }
  temporary_.clear();
}

void write_file(const std::string& path, std::string_view content) {
  StagedFile{path, content}.commit();
}

}  // namespace clpc::detail
