#include "tools/command_line/output_files.hpp"

#include <filesystem>
#include <list>

#include "base/files.hpp"

namespace clpc::tools {
namespace {

bool is_there_already(const OutputFile& file) {
  std::error_code ignored;
  return std::filesystem::file_size(file.path, ignored) == file.content.size() &&
         base::read_file(file.path) == file.content;
}

}  // namespace

void write_all(const std::vector<OutputFile>& files) {
  std::list<base::StagedFile> staged;
  for (const OutputFile& file : files) {
    if (!file.is_kept_if_equal || !is_there_already(file)) {
      staged.emplace_back(file.path, file.content);
    }
  }
  for (base::StagedFile& file : staged) {
    file.commit();
  }
}

}  // namespace clpc::tools
