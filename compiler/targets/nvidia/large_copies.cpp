#include "compiler/targets/nvidia/large_copies.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace clpc::compiler::nvidia {
namespace {

constexpr std::uint64_t large_block = 128;
constexpr std::uint64_t piece_size = 64;

/// Does the call's work on `size` bytes at the offset.
void transfer_piece(llvm::IRBuilder<>& builder, llvm::MemIntrinsic& call, llvm::Value* offset,
                    std::uint64_t size) {
  const auto within_piece = [](llvm::MaybeAlign alignment) {
    return llvm::commonAlignment(alignment.valueOrOne(), piece_size);
  };
  llvm::Value* to = builder.CreateInBoundsPtrAdd(call.getDest(), offset);
  if (auto* fill = llvm::dyn_cast<llvm::MemSetInst>(&call)) {
    builder.CreateMemSet(to, fill->getValue(), size, within_piece(call.getDestAlign()),
                         call.isVolatile());
    return;
  }
  auto& copy = llvm::cast<llvm::MemCpyInst>(call);
  builder.CreateMemCpy(to, within_piece(call.getDestAlign()),
                       builder.CreateInBoundsPtrAdd(copy.getSource(), offset),
                       within_piece(copy.getSourceAlign()), size, call.isVolatile());
}

void split_into_pieces(llvm::MemIntrinsic& call, std::uint64_t size) {
  constexpr std::uint64_t most_unrolled = 32;
  const std::uint64_t pieces = size / piece_size;
  llvm::IRBuilder<> builder{&call};
  std::uint64_t done = 0;
  if (pieces > most_unrolled) {
    const auto [body, index] =
        llvm::SplitBlockAndInsertSimpleForLoop(builder.getInt64(pieces), call.getIterator());
    builder.SetInsertPoint(body);
    transfer_piece(builder, call, builder.CreateMul(index, builder.getInt64(piece_size)),
                   piece_size);
    builder.SetInsertPoint(&call);
    done = pieces * piece_size;
  }
  for (; done < size; done += piece_size) {
    transfer_piece(builder, call, builder.getInt64(done), std::min(piece_size, size - done));
  }
  call.eraseFromParent();
}

}  // namespace

bool split_large_copies(llvm::Module& module) {
  std::vector<std::pair<llvm::MemIntrinsic*, std::uint64_t>> calls;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (llvm::isa<llvm::MemCpyInst, llvm::MemSetInst>(instruction)) {
        auto& call = llvm::cast<llvm::MemIntrinsic>(instruction);
        const auto* size = llvm::dyn_cast<llvm::ConstantInt>(call.getLength());
        if (size != nullptr && size->getZExtValue() >= large_block) {
          calls.emplace_back(&call, size->getZExtValue());
        }
      }
    }
  }
  for (const auto& [call, size] : calls) {
    split_into_pieces(*call, size);
  }
  return !calls.empty();
}

}  // namespace clpc::compiler::nvidia
