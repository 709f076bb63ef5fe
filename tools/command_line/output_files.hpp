#pragma once

#include <string>
#include <vector>

namespace clpc::tools {

struct OutputFile {
  std::string path;
  std::string content;
  /// It keeps its time stamp if it has that content, so that what includes it is not compiled
  /// again.
  bool is_kept_if_equal = false;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.path, self.content, self.is_kept_if_equal);
  }
};

/// If any cannot be written, none is.
void write_all(const std::vector<OutputFile>& files);

}  // namespace clpc::tools
