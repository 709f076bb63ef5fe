// One program on its way through one of LLVM's GPU back ends.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/CodeGen.h>

#include <set>

#include "compiler/backend/target.hpp"

namespace llvm {
class TargetMachine;
}

namespace clpc::compiler::gpu {

struct Processor {
  std::string name;
  /// As LLVM spells them: "+ptx78".
  std::string features;
  /// Its vendor's compiler fuses a product and a sum across expressions, with no option.
  bool always_fuses = false;
};

class Compilation {
 public:
  /// Runs the front end, and drops what no kernel uses. `target` is for messages.
  Compilation(const Job& job, std::string target, Processor processor, std::ostream& log);
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;
  ~Compilation();

  llvm::Module& module() { return *module_; }

  /// Whether the options let single precision take subnormal numbers for zero.
  bool flushes_subnormals() const;
  /// Whether they allow the accuracy of `-cl-unsafe-math-optimizations`.
  bool relaxes_maths() const;

  void run(const std::string& passes);

  /// Takes from a bitcode file the functions that the module declares, and what those need.
  void link(const std::string& library);

  /// The same, from functions in OpenCL C 1.2. None of the program's options applies to them.
  void link_source(const char* text);

  /// In the place of the one that the front end ran for.
  void set_processor(Processor processor);

  /// Reports "`subject` is not available for TARGET" at the line. `finish` will then throw.
  void refuse(const llvm::Instruction& place, const std::string& subject);
  void refuse(const llvm::Function& place, const std::string& subject);

  void refuse_calls(const llvm::Function& function, const std::string& subject);

  /// Refuses each call of a function that still has no body, unless the driver provides it.
  void refuse_undefined(const std::set<std::string>& provided = {});

  /// Gives the back end's output. Throws if anything was refused. `optimise` is called unless the
  /// options forbid it.
  std::string finish(llvm::CodeGenFileType type, void (*optimise)(Compilation&));

 private:
  void link_module(std::unique_ptr<llvm::Module> source, const std::string& name);
  void refuse_at(const std::string& place, const std::string& subject);

  const SourceOptions& options_;
  const Environment& environment_;
  std::string target_;
  Processor processor_;
  std::ostream& log_;
  std::set<std::string> refusals_;
  std::string llvm_errors_;
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

}  // namespace clpc::compiler::gpu
