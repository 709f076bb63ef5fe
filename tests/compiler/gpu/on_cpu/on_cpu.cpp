// A clpc whose one target, `nvidia-on-cpu`, gives NVIDIA's maths and conversions as SPIR-V, so that
// a machine with no GPU can run them. A function that needs PTX is an error.
#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/SourceMgr.h>

#include "base/failure.hpp"
#include "compiler/targets/nvidia/builtins/body.hpp"
#include "compiler/targets/nvidia/translation.hpp"
#include "compiler/targets/spirv/binary/module.hpp"
#include "compiler/targets/spirv/lowering/lowering.hpp"
#include "compiler/targets/spirv/writer/writer.hpp"
#include "interface/encoding.hpp"
#include "tools/clpc/commands.hpp"

namespace {

using namespace clpc;
using namespace clpc::compiler;

/// The two number `constant` memory differently.
std::unique_ptr<llvm::Module> with_spirv_spaces(const llvm::Module& module,
                                                llvm::LLVMContext& context) {
  std::string text;
  llvm::raw_string_ostream{text} << module;
  llvm::SMDiagnostic problem;
  return llvm::parseAssemblyString(llvm::join(llvm::split(text, "addrspace(4)"), "addrspace(2)"),
                                   problem, context);
}

/// The writer takes the sign from the name, and the types from the call. Each needs its own name.
llvm::Value* saturating_conversion(llvm::Instruction& instruction, bool is_signed) {
  llvm::IRBuilder<> builder{&instruction};
  const std::string name =
      fmt::format("convert_{}int{}_sat", is_signed ? "" : "u", instruction.getModule()->size());
  return nvidia::call_by_name(builder, instruction.getType(),
                              fmt::format("_Z{}{}f", name.size(), name), instruction.getOperand(0));
}

/// What does in SPIR-V as the instruction does on the GPU. Null if it can stay.
llvm::Value* respelled(llvm::Instruction& instruction) {
  namespace intrinsic = llvm::Intrinsic;
  auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  const intrinsic::ID id = call != nullptr ? call->getIntrinsicID() : intrinsic::not_intrinsic;
  // libclc indexes tables with what a plain conversion gives for a number that is out of range.
  if (id == intrinsic::fptosi_sat || id == intrinsic::fptoui_sat ||
      llvm::isa<llvm::FPToSIInst>(instruction)) {
    return saturating_conversion(instruction, id != intrinsic::fptoui_sat);
  }
  for (const auto& [from, to] : {std::pair{intrinsic::fmuladd, intrinsic::fma},
                                 {intrinsic::minimumnum, intrinsic::minnum},
                                 {intrinsic::maximumnum, intrinsic::maxnum}}) {
    if (call != nullptr && id == from) {
      return llvm::IRBuilder<>{call}.CreateIntrinsic(
          call->getType(), to, llvm::to_vector_of<llvm::Value*>(call->args()));
    }
  }
  return nullptr;
}

class NvidiaOnCpu : public Target {
 public:
  std::string name() const override { return "nvidia-on-cpu"; }

  Environment environment(std::ostream& log) const override {
    return find_targets(shipped_targets(), {"nvidia:sm_90"}, {})[0]->environment(log);
  }

  std::vector<bundle::Image> build(const Job& job, std::ostream& log) const override {
    gpu::Compilation compilation{job, name(), {"sm_90", ""}, log};
    nvidia::define_arithmetic(compilation, false);
    compilation.link(nvidia::Toolkit::find({}).libclc);
    llvm::LLVMContext context;
    const std::unique_ptr<llvm::Module> module = with_spirv_spaces(compilation.module(), context);
    for (llvm::Function& function : *module) {
      for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::instructions(function))) {
        if (llvm::Value* replacement = respelled(each)) {
          each.replaceAllUsesWith(replacement);
          each.eraseFromParent();
        }
      }
    }
    spirv::lower(*module, 4);
    const spirv::Words words =
        spirv::write_module(*module, read_interface(job.variant), job.input.options, 4).words;
    if (const std::string fault = spirv::find_fault(words, 4); !fault.empty()) {
      throw base::kernel_failure(fault);
    }
    bundle::Image image;
    image.name = name();
    image.kind = bundle::ImageKind::spirv;
    image.options = job.variant.options;
    image.payload = bundle::Payload::of(spirv::bytes_of(words));
    return {image};
  }
};

Targets make_target(const std::string& /*argument*/, const ToolSettings& /*settings*/) {
  return {std::make_shared<NvidiaOnCpu>()};
}

}  // namespace

int main(int argc, char** argv) {
  return tools::run_clpc({argv + 1, argv + argc}, {{"nvidia-on-cpu", make_target, "", ""}});
}
