// Steps on LLVM IR that several targets take.
#pragma once

#include <string>

namespace llvm {
class Function;
class Module;
class TargetMachine;
}  // namespace llvm

namespace clpc::compiler {

bool is_kernel(const llvm::Function& function);

void always_inline(llvm::Function& function);

/// Marks every function that stands between this one and a kernel as `always_inline`.
void inline_callers(llvm::Function& function);

/// Nothing links to the module, so whatever no kernel uses can go. This also keeps the bodies of
/// plain `inline` functions, which C leaves to another file to define.
void hide_all_but_kernels(llvm::Module& module);

/// Clang puts each kernel's body in a second function, for other kernels to call.
inline constexpr const char* kernel_body_prefix = "__clang_ocl_kern_imp_";
void inline_kernel_bodies(llvm::Module& module);

/// Turns what they compute into initial values, and refuses those that need the device. No driver
/// runs them, so the objects would silently stay zero.
void evaluate_global_constructors(llvm::Module& module);

/// `passes` are spelled as for `opt -passes=`.
void run_passes(llvm::Module& module, const std::string& passes,
                llvm::TargetMachine* machine = nullptr);

/// For what a back end takes only from LLVM's command line. Holds for the rest of the process.
void set_llvm_option(const char* name, const char* value);

}  // namespace clpc::compiler
