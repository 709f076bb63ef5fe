#include "base/process/shared_file.hpp"

#include "base/failure.hpp"
#include "base/process/windows/shared.hpp"
#include "base/text.hpp"

namespace clpc::process {

SharedFile SharedFile::in_memory(const std::string& content) {
  const std::string path = temporary_name();
  return {temporary_file_at(path, content), path};
}

SharedFile SharedFile::listable(const std::string& path) {
  if (base::contains(path, ";")) {
    throw base::setup_failure("'" + path +
                              "' has a semicolon, and so cannot be in a list of paths");
  }
  return {nullptr, path};
}

}  // namespace clpc::process
