#include "cache/identity.hpp"

#include <fmt/core.h>
#include <link.h>
#include <llvm/Support/MemoryBuffer.h>
#include <sys/stat.h>

#include "format/hash.hpp"

namespace clpc::compiler {

std::string file_identity(const std::string& path) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) != 0) {
    return path + "\n";
  }
  return fmt::format("{} {} {}.{} {}.{}\n", path, facts.st_size, facts.st_mtim.tv_sec,
                     facts.st_mtim.tv_nsec, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec);
}

std::string own_identity() {
  // By content, since a project that builds clpc for itself links it anew in each clean build.
  const auto program = llvm::MemoryBuffer::getFile("/proc/self/exe", false, false);
  if (!program) {
    return {};
  }
  std::string text = format::digest((*program)->getBuffer()) +
                     file_identity(CLPC_CLANG_HEADERS "/opencl-c-base.h");
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* all) {
        *static_cast<std::string*>(all) += file_identity(library->dlpi_name);
        return 0;
      },
      &text);
  return text;
}

}  // namespace clpc::compiler
