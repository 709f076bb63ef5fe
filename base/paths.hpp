// The runtime's paths are UTF-8 on every system. Windows' narrow functions would take a code page.
#pragma once

#include <filesystem>
#include <string>

namespace clpc::base {

inline std::filesystem::path native_path(const std::string& path) {
#if !defined(_WIN32)
  return path;
#elif defined(__cpp_lib_char8_t)
  return std::u8string{path.begin(), path.end()};
#else
  return std::filesystem::u8path(path);
#endif
}

inline std::string path_text(const std::filesystem::path& path) {
#ifdef _WIN32
  const auto text = path.u8string();
  return {text.begin(), text.end()};
#else
  return path.string();
#endif
}

}  // namespace clpc::base
