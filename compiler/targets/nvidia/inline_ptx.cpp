#include "compiler/targets/nvidia/inline_ptx.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/Regex.h>

#include "base/failure.hpp"

namespace clpc::compiler::nvidia {
namespace {

/// False if it is no lower than that already.
bool raise_version(std::string& ptx, const std::string& version) {
  constexpr std::string_view directive = "\n.version ";
  const std::size_t start = ptx.find(directive) + directive.size();
  const std::size_t size = ptx.find('\n', start) - start;
  if (llvm::StringRef{ptx}.substr(start, size).compare_numeric(version) >= 0) {
    return false;
  }
  ptx.replace(start, size, version);
  return true;
}

}  // namespace

bool has_inline_ptx(const llvm::Module& module) {
  return !module.getModuleInlineAsm().empty() ||
         llvm::any_of(module, [](const llvm::Function& function) {
           return llvm::any_of(llvm::instructions(function),
                               [](const llvm::Instruction& instruction) {
                                 const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
                                 return call != nullptr && call->isInlineAsm();
                               });
         });
}

void raise_to_newest_version(std::string& ptx) {
  raise_version(ptx, "9.0");
}

devices::Cubin assemble_raising_version(std::string& ptx, const Toolkit& toolkit,
                                        const Architecture& architecture,
                                        const std::string& options, const ToolSettings& settings) {
  const llvm::Regex request{"requires PTX ISA \\.version ([0-9]+\\.[0-9]+)"};
  while (true) {
    try {
      return devices::assemble(toolkit.ptxas, ptx, architecture.name(), options,
                               std::chrono::seconds{settings.timeout_seconds},
                               settings.ptxas_options);
    } catch (const base::Failure& failure) {
      llvm::SmallVector<llvm::StringRef> parts;
      if (!request.match(failure.what(), &parts) || !raise_version(ptx, parts[1].str())) {
        throw;
      }
    }
  }
}

}  // namespace clpc::compiler::nvidia
