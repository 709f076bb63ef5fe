#include "compiler/simulation/ir_checks.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/Path.h>

#include <sstream>

#include "base/failure.hpp"
#include "compiler/backend/ir_steps.hpp"
#include "compiler/frontend/code_generation.hpp"
#include "compiler/instrumenting/inlining.hpp"
#include "compiler/instrumenting/kernel.hpp"
#include "compiler/simulation/traces.hpp"
#include "compiler/simulation/unset_values.hpp"
#include "source/reading.hpp"

namespace clpc::compiler::simulation {
namespace {

checks::Location locate(const llvm::Instruction& instruction, const Input& input) {
  constexpr std::size_t longest_line = 4096;
  const llvm::DILocation* place = instrumenting::users_location(instruction);
  if (place == nullptr) {
    return {};
  }
  llvm::SmallString<256> path{place->getFilename()};
  llvm::sys::path::remove_dots(path);
  checks::Location location{path.str().str(), place->getLine(), std::max(place->getColumn(), 1U),
                            ""};
  try {
    std::istringstream lines{source::normalised(source::read_source(location.file))};
    for (unsigned i = 0; i < location.line; ++i) {
      std::getline(lines, location.text);
    }
    location.text.resize(std::min(location.text.size(), longest_line));
  } catch (const std::exception&) {
    location.text.clear();  // A #line directive has named it.
  }
  return location.file.empty() ? checks::Location{input.path, 0, 0, ""} : location;
}

std::vector<bundle::WorkSize> sizes_of(const llvm::Function& kernel,
                                       const checks::Profile& profile) {
  bundle::WorkSize required{};
  if (const llvm::MDNode* sides = kernel.getMetadata("reqd_work_group_size")) {
    for (unsigned i = 0; i < required.size(); ++i) {
      required[i] = llvm::mdconst::extract<llvm::ConstantInt>(sides->getOperand(i))->getZExtValue();
    }
  }
  return profile.local_sizes_of(kernel.getName().str(), required);
}

std::vector<Suspicion> examine(llvm::Module& module, const checks::Profile& profile) {
  constexpr std::uint64_t most_instructions = 20'000;
  evaluate_global_constructors(module);
  instrumenting::inline_into_kernels(module, [&](llvm::Function& kernel) {
    return instrumenting::size_once_inlined(kernel, most_instructions) <= most_instructions;
  });
  mark_unset_variables(module);
  run_passes(module, "function(mem2reg)");
  std::vector<Suspicion> found;
  for (llvm::Function& kernel : module) {
    if (is_kernel(kernel) && !kernel.isDeclaration()) {
      find_unset_values(kernel, found);
      compare_work_items(kernel, sizes_of(kernel, profile), found);
    }
  }
  return found;
}

}  // namespace

std::vector<checks::Finding> check_kernels(const std::vector<Input>& units,
                                           const checks::Profile& profile) {
  std::vector<checks::Finding> findings;
  for (Input input : units) {
    input.options.prefix_maps.clear();
    try {
      llvm::LLVMContext context;
      std::ostringstream errors;
      const auto module = generate_ir(input, profile.environment, with_lines(), context, errors);
      for (const Suspicion& each : examine(*module, profile)) {
        checks::Finding finding{each.check, locate(*each.place, input), each.message};
        if (each.other_place != nullptr) {
          finding.notes = {{locate(*each.other_place, input), each.note}};
        }
        const auto is_same = [&](const checks::Finding& other) {
          return other.name == finding.name && other.location == finding.location;
        };
        if (finding.location.line != 0 && std::ranges::none_of(findings, is_same)) {
          findings.push_back(std::move(finding));
        }
      }
    } catch (const base::Failure&) {
      continue;  // The other checks say what is wrong with it.
    }
  }
  return findings;
}

}  // namespace clpc::compiler::simulation
