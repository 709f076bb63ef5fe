#include "source/reading.hpp"

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace clpc::source {
namespace {

/// Without a byte order mark, every other byte of the first letters is zero.
bool is_utf16(std::string_view bytes) {
  const auto has_zeros_at = [&](std::size_t first) {
    return bytes.size() >= 4 && bytes[first] == '\0' && bytes[first + 2] == '\0' &&
           bytes[1 - first] != '\0' && bytes[3 - first] != '\0';
  };
  return base::starts_with(bytes, "\xFF\xFE") || base::starts_with(bytes, "\xFE\xFF") ||
         has_zeros_at(0) || has_zeros_at(1);
}

/// Source may have a stray NUL, or be padded with them at its end.
bool is_binary(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, bytes.find_last_not_of('\0') + 1).substr(0, 1024);
  return std::count(start.begin(), start.end(), '\0') > 64;
}

}  // namespace

std::string normalised(std::string_view bytes) {
  if (base::starts_with(bytes, "\xEF\xBB\xBF")) {
    bytes.remove_prefix(3);
  }
  std::string text{bytes};
  if (base::contains(text, "\r") || text.find('\0') != std::string::npos) {
    text.clear();
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      if (bytes[i] == '\0') {
        text += ' ';  // Clang reads a NUL as a space, and drivers as the end.
      } else if (bytes.substr(i, 2) != "\r\n") {
        text += bytes[i] == '\r' ? '\n' : bytes[i];
      }
    }
  }
  if (!base::ends_with(text, "\n")) {
    text += '\n';
  }
  // A last line that ends in a backslash would take in what follows the file.
  const std::size_t last = text.find_last_not_of(" \t", text.size() - 2);
  return last < text.size() && text[last] == '\\' ? text + '\n' : text;
}

std::string read_source(const std::string& path) {
  const base::InputFile file{path};
  if (file.size() > max_source_size) {
    throw base::kernel_failure("'" + path + "' is larger than the limit of 64 MiB");
  }
  std::string bytes = file.read(0, file.size());
  if (is_utf16(bytes)) {
    throw base::kernel_failure("'" + path + "' is saved as UTF-16; save it as UTF-8");
  }
  if (is_binary(bytes)) {
    throw base::kernel_failure("'" + path + "' is a binary file, not source text");
  }
  return bytes;
}

}  // namespace clpc::source
