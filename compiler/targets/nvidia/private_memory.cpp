#include "compiler/targets/nvidia/private_memory.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <vector>

namespace clpc::compiler::nvidia {

std::string with_private_memory_named(const std::string& ptx) {
  // %SP is the frame's generic address, and %SPL its address in what PTX calls local memory.
  const llvm::Regex generic{R"(^.(ld|st)((\.v[24])?\.[bfsu][0-9]+[^[]*)\[%SP([]+].*)$)"};
  std::vector<std::string> lines;
  for (const llvm::StringRef line : llvm::split(ptx, '\n')) {
    lines.push_back(line.contains("[%SP") ? generic.sub(R"(\t\1.local\2[%SPL\4)", line)
                                          : line.str());
  }
  return llvm::join(lines, "\n");
}

}  // namespace clpc::compiler::nvidia
