#include "compiler/targets/spirv/translation.hpp"

#include <llvm/IR/Module.h>

#include "base/failure.hpp"
#include "compiler/frontend/code_generation.hpp"
#include "compiler/targets/spirv/binary/module.hpp"
#include "compiler/targets/spirv/lowering/lowering.hpp"
#include "interface/encoding.hpp"

namespace clpc::compiler::spirv {
namespace {

Written write_program(const Input& input, const Job& job, unsigned minor, std::ostream& log) {
  llvm::LLVMContext context;
  std::vector<std::string> options = job.rewrite ? with_lines() : std::vector<std::string>{};
  options.emplace_back("-relaxed-aliasing");  // SPIR-V has no place for what types may alias.
  if (input.options.has_opencl_option("-cl-fast-relaxed-math")) {
    // As drivers' own Clang does. A `mad` cannot be marked as free to reorder, and a sum can.
    options.emplace_back("-ffp-contract=fast-honor-pragmas");
  }
  const auto program = generate_ir(input, job.environment, options, context, log);
  if (job.rewrite) {
    job.rewrite(*program);
  }
  simplify(*program);
  // Instrumented code is many times larger, and would take the driver too long.
  if (!job.rewrite) {
    unroll_loops(*program);
  }
  lower(*program, minor);
  return write_module(*program, read_interface(job.variant), input.options, minor);
}

}  // namespace

Written translate(const Job& job, unsigned minor, std::ostream& log) {
  Written written;
  try {
    written = write_program(job.input, job, minor, log);
  } catch (const Untranslatable&) {
    // Keeping lines slows every compilation, so only one that has failed is done with them.
    Input with_lines = job.input;
    with_lines.options.debug = true;
    write_program(with_lines, job, minor, log);
    throw;
  }
  if (const std::string fault = find_fault(written.words, minor); !fault.empty()) {
    throw base::kernel_failure("clpc wrote a module that is not valid: " + fault);
  }
  return written;
}

}  // namespace clpc::compiler::spirv
