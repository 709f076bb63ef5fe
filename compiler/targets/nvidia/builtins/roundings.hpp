// The four rounding modes, as OpenCL, LLVM and PTX name them.
#pragma once

#include <llvm/IR/Intrinsics.h>

namespace clpc::compiler::nvidia {

struct Rounding {
  const char* suffix;
  llvm::Intrinsic::ID to_integer;
  const char* in_ptx;
};

inline constexpr Rounding roundings[] = {
    {"_rte", llvm::Intrinsic::rint, "rn"},
    {"_rtz", llvm::Intrinsic::trunc, "rz"},
    {"_rtp", llvm::Intrinsic::ceil, "rp"},
    {"_rtn", llvm::Intrinsic::floor, "rm"},
};

}  // namespace clpc::compiler::nvidia
