#include "source/reading.hpp"

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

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

}  // namespace

std::string normalised(std::string_view bytes) {
  if (base::starts_with(bytes, "\xEF\xBB\xBF")) {
    bytes.remove_prefix(3);
  }
  std::string text{bytes};
  if (base::contains(text, "\r") || text.find('\0') != std::string::npos) {
    text.clear();
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      if (bytes.substr(i, 2) != "\r\n") {
        // Clang reads a NUL as a space, and drivers as the end.
        text += bytes[i] == '\r' ? '\n' : bytes[i] == '\0' ? ' ' : bytes[i];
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
  return bytes;
}

}  // namespace clpc::source
