#include "compiler/instrumenting/instrument.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "compiler/backend/ir_steps.hpp"
#include "compiler/frontend/code_generation.hpp"
#include "compiler/instrumenting/barriers.hpp"
#include "compiler/instrumenting/device_library.hpp"
#include "compiler/instrumenting/inlining.hpp"
#include "compiler/instrumenting/tracking.hpp"
#include "interface/encoding.hpp"

namespace clpc::compiler::instrumenting {
namespace {

using sanitizer::Passing;

Passing passing_of(ParameterKind kind) {
  switch (kind) {
    case ParameterKind::value:
      return Passing::value;
    case ParameterKind::global_pointer:
    case ParameterKind::constant_pointer:
      return Passing::buffer;
    case ParameterKind::local_pointer:
      return Passing::local;
    case ParameterKind::image:
      return Passing::image;
    default:
      return Passing::other;
  }
}

void isolate(llvm::Module& module, llvm::Function& kernel) {
  constexpr std::uint64_t limit = 2'000'000;
  evaluate_global_constructors(module);
  // Not SROA, which would drop an access that is plainly outside its array.
  run_passes(module, "function(mem2reg)");
  if (size_once_inlined(kernel, limit) > limit) {
    throw base::kernel_failure(
        "it is recursive, or has more instructions than the limit of 2,000,000 once its functions "
        "are inlined");
  }
  inline_into_kernels(module, [&](const llvm::Function& each) { return &each == &kernel; });
  run_passes(module, "function(mem2reg)");
}

/// The instrumented kernel is in a program of its own.
void require_no_shared_state(llvm::Function& kernel) {
  for (const llvm::GlobalVariable& variable : kernel.getParent()->globals()) {
    if (variable.getAddressSpace() == global_space && !variable.isConstant()) {
      throw base::kernel_failure("it uses a variable that lasts from one launch to the next");
    }
  }
  for (const auto& [call, name] : builtin_calls(kernel)) {
    if (name == "enqueue_kernel") {
      throw base::kernel_failure("it launches kernels itself");
    }
  }
}

void link_device_library(llvm::Module& module, const Job& job, std::ostream& log) {
  for (llvm::GlobalValue& own : module.global_values()) {
    if (own.hasLocalLinkage() && own.getName().starts_with("clpc_")) {
      own.setName("users_" + own.getName());
    }
  }
  const Input library{"clpc's sanitizer", {}, device_library};
  if (llvm::Linker::linkModules(module, generate_ir(library, job.environment, {"-relaxed-aliasing"},
                                                    module.getContext(), log))) {
    throw base::kernel_failure("clpc's own functions cannot be linked to it");
  }
}

/// Such functions make work-items wait for each other in ways that only the driver knows.
void allow_for_collectives(Kernel& kernel, sanitizer::Faults& checks) {
  for (const auto& [call, name] : builtin_calls(kernel.function())) {
    const bool is_collective =
        !name.starts_with("get_") && name != "work_group_barrier" &&
        (name.starts_with("work_group_") || base::contains(name, "sub_group_"));
    if (is_collective && checks.has(Fault::divergent_barrier) &&
        !find_barriers(kernel.function()).empty()) {
      kernel.note_gap("divergent barriers, since it calls '" + name + "'");
      checks.set(Fault::divergent_barrier, false);
    }
    if (name == "sub_group_barrier" && checks.has(Fault::data_race)) {
      kernel.note_gap("races, since it calls '" + name + "'");
      checks.set(Fault::data_race, false);
    }
  }
}

void add_checks(Kernel& kernel, sanitizer::Faults checks) {
  allow_for_collectives(kernel, checks);
  kernel.plan().finds_races = checks.has(Fault::data_race);
  narrow_vector_accesses(kernel.function());
  // With the test at its end, a loop's counter is known to stay below the bound.
  run_passes(*kernel.function().getParent(), "function(loop(loop-rotate))");
  if (checks.has(Fault::division_by_zero)) {
    guard_divisions(kernel);
  }
  expand_asynchronous_copies(kernel);
  Origins origins{kernel};
  const std::vector<LocatedAccess> accesses = locate_accesses(kernel, origins);
  guard_accesses(kernel, origins, accesses, checks.has(Fault::misaligned));
  if (checks.has(Fault::data_race) || checks.has(Fault::uninitialized)) {
    track_accesses(kernel, origins, accesses, checks.has(Fault::misaligned));
  }
  if (checks.has(Fault::divergent_barrier)) {
    guard_barriers(kernel);
  }
}

}  // namespace

sanitizer::Plan describe_kernel(const llvm::Module& module, const Job& job,
                                const std::string& name) {
  const Interface interface = read_interface(job.variant);
  const Signature* signature = interface.find(name);
  const llvm::Function* kernel = module.getFunction(name);
  if (signature == nullptr || kernel == nullptr) {
    throw base::kernel_failure("as clpc reads its program, that has no such kernel");
  }
  sanitizer::Plan plan;
  plan.place = place_of(*kernel);
  plan.has_local_variables = llvm::any_of(module.globals(), [&](const llvm::GlobalVariable& each) {
    return each.getAddressSpace() == local_space && each.getName().starts_with(name + ".");
  });
  for (const Parameter& each : signature->parameters) {
    plan.parameters.push_back({each.name, each.declaration, passing_of(each.kind),
                               each.kind == ParameterKind::value ? each.type->size : 0});
  }
  return plan;
}

sanitizer::Plan instrument(llvm::Module& module, const Job& job, const sanitizer::Request& request,
                           std::ostream& log) {
  const std::string& name = request.kernel;
  const sanitizer::Faults checks = request.settings.checks;
  sanitizer::Plan plan = describe_kernel(module, job, name);
  for (unsigned i = 0; i < plan.parameters.size(); ++i) {
    if (plan.parameters[i].passing == Passing::buffer && checks.has(Fault::uninitialized)) {
      plan.marked_parameters.push_back(i);
    }
  }
  isolate(module, *module.getFunction(name));
  require_no_shared_state(*module.getFunction(name));
  link_device_library(module, job, log);
  Kernel kernel{*module.getFunction(name), plan};
  assume_local_size(kernel, request.local_size);
  add_checks(kernel, checks);

  // So that on NVIDIA's GPUs it still runs in the largest work-groups.
  kernel.function().addFnAttr("nvvm.maxnreg", "64");
  llvm::StripDebugInfo(module);
  hide_all_but_kernels(module);
  std::string faults;
  if (llvm::raw_string_ostream stream{faults}; llvm::verifyModule(module, &stream)) {
    throw base::kernel_failure("clpc made code that is not valid: " + faults);
  }
  run_passes(module, "globaldce,function(mem2reg,adce)");
  return plan;
}

}  // namespace clpc::compiler::instrumenting
