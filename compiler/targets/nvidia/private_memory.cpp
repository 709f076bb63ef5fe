#include "compiler/targets/nvidia/private_memory.hpp"

#include "compiler/targets/nvidia/ptx_lines.hpp"

namespace clpc::compiler::nvidia {

std::string with_private_memory_named(const std::string& ptx) {
  // %SP is the frame's generic address, and %SPL its address in what PTX calls local memory.
  return replace_in_lines(ptx, "[%SP", R"(^.(ld|st)((\.v[24])?\.[bfsu][0-9]+[^[]*)\[%SP([]+].*)$)",
                          R"(\t\1.local\2[%SPL\4)");
}

}  // namespace clpc::compiler::nvidia
