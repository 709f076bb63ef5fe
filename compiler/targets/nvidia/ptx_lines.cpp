#include "compiler/targets/nvidia/ptx_lines.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <vector>

namespace clpc::compiler::nvidia {

std::string replace_in_lines(llvm::StringRef ptx, llvm::StringRef marker, llvm::StringRef pattern,
                             llvm::StringRef replacement) {
  const llvm::Regex expression{pattern};
  std::vector<std::string> lines;
  for (const llvm::StringRef line : llvm::split(ptx, '\n')) {
    lines.push_back(line.contains(marker) ? expression.sub(replacement, line) : line.str());
  }
  return llvm::join(lines, "\n");
}

}  // namespace clpc::compiler::nvidia
