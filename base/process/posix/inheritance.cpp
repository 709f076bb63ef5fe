#include "base/process/inheritance.hpp"

#include "base/paths.hpp"

namespace clpc::process {

void Inheritance::prefer_library(const std::string& path, const std::string& /*program*/) {
  put_first("LD_PRELOAD", path);
  // For a program that opens it by the name of its file.
  put_first("LD_LIBRARY_PATH", base::parent_of(path));
  // Or a program with that sanitizer would refuse to start behind a preloaded library.
  put_first("ASAN_OPTIONS", "verify_asan_link_order=0");
}

/// It was all in variables.
void Inheritance::forget_library() {}

}  // namespace clpc::process
