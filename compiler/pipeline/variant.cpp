#include "compiler/pipeline/variant.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "base/failure.hpp"
#include "base/hash.hpp"
#include "compiler/frontend/macro_limits.hpp"
#include "compiler/pipeline/images.hpp"
#include "compiler/pipeline/needs.hpp"
#include "compiler/targets/table.hpp"
#include "interface/encoding.hpp"

namespace clpc::compiler {
namespace {

using bundle::Variant;

void declare_local_sizes(Variant& variant, const Plan& plan) {
  for (const LocalSize& declared : plan.local_sizes) {
    const auto kernel = std::ranges::find(variant.kernels, declared.kernel, &bundle::Kernel::name);
    if (kernel == variant.kernels.end()) {
      continue;
    }
    if (kernel->required_size != bundle::WorkSize{} && kernel->required_size != declared.size) {
      throw base::setup_failure(fmt::format(
          "--local-size gives '{}' {}, but its reqd_work_group_size is {}", declared.kernel,
          bundle::size_text(declared.size), bundle::size_text(kernel->required_size)));
    }
    kernel->local_sizes.push_back(declared.size);
  }
}

/// One of a kernel's sizes may be meant for other devices, but not all of them.
void check_declared_sizes(const bundle::Kernel& kernel, const Target& target,
                          std::ostream& warnings) {
  const std::uint64_t limit = target.devices()[0].limits.work_group_size;
  const auto is_too_large = [&](const bundle::WorkSize& size) {
    return !target.vendor().empty() && target.has_known_limits() && limit != 0 &&
           size[0] * size[1] * size[2] > limit;
  };
  for (const bundle::WorkSize& size : kernel.local_sizes) {
    if (is_too_large(size)) {
      const std::string text =
          fmt::format("--local-size gives '{}' {}, but {} runs at most {} work-items", kernel.name,
                      bundle::size_text(size), target.name(), limit);
      if (std::ranges::all_of(kernel.local_sizes, is_too_large)) {
        throw base::kernel_failure(text + "; declare a size that it can launch too");
      }
      base::warn(warnings, text);
    }
  }
}

/// Those that hold on every device.
Definitions common_definitions(const SourceOptions& options, const Plan& plan) {
  Definitions definitions;
  const auto forget = [&](const std::string& name) {
    std::erase_if(definitions, [&](const bundle::Setting& each) { return each.name == name; });
  };
  for (const Macro& macro : options.macros) {
    forget(macro.name);
    if (macro.value) {
      definitions.push_back({macro.name, *macro.value});
    }
  }
  for (const auto& [vendor, own] : plan.vendor_definitions) {
    for (const bundle::Setting& definition : own) {
      forget(definition.name);
    }
  }
  return definitions;
}

Variant describe_variant(const LinkedProgram& program, const Definitions& own, const Plan& plan) {
  const SourceOptions& options = program.options;
  Variant variant;
  // A variant is chosen by its own definitions, whether or not it uses them.
  variant.definitions = common_definitions(Input{"", options}.with(own).options, plan);
  variant.options = options.driver_options();
  variant.program_digest = base::digest(program.digests + options.language.name + variant.options);
  store_interface(program.interface, variant);
  for (bundle::Kernel& kernel : variant.kernels) {
    kernel.partial_groups = options.language.version >= 200 &&
                            !options.has_opencl_option("-cl-uniform-work-group-size");
  }
  declare_local_sizes(variant, plan);
  return variant;
}

/// Each stage takes what the one before it made.
BuiltVariant build_for_all(const Sources& sources, const Definitions& definitions, const Plan& plan,
                           std::ostream& log) {
  const std::vector<DeviceGroup> groups = find_device_groups(sources, definitions, plan);
  const AnalysedProgram analysed = analyse_program(groups, log);
  const LinkedProgram linked = link_program(analysed, log);
  BuiltVariant built{describe_variant(linked, definitions, plan), {}};
  Variant& variant = built.variant;
  std::ostringstream ignored;
  // It takes more readings, and only such programs are likely to meet a device that cannot run
  // them.
  if (!definitions.empty() || std::ranges::all_of(variant.kernels, &bundle::Kernel::optional)) {
    variant.needs =
        find_needs(groups[0].files, groups[0].plan_for_reading(ignored).targets[0].environment);
  }
  for (const PlannedTarget& planned : plan.targets) {
    for (const bundle::Kernel& kernel : variant.kernels) {
      check_declared_sizes(kernel, *planned.target,
                           linked.options.shows_warnings() ? log : ignored);
    }
  }
  for (const Signature& kernel : linked.interface.kernels) {
    built.comments.push_back({kernel.name, kernel.comment});
  }
  built.is_complete = add_images(variant, sources.name, linked.groups, log);
  return built;
}

/// With no other target, only drivers compile it.
Plan keeping(Plan plan, const std::function<bool(const PlannedTarget&)>& is_kept) {
  std::erase_if(plan.targets, std::not_fn(is_kept));
  if (plan.targets.empty()) {
    std::ostringstream ignored;
    const auto source = find_targets(shipped_targets(), {source_target}, {})[0];
    plan.targets.push_back({source, source->environment(ignored)});
  }
  return plan;
}

/// By the target's name. SPIR-V has none, since it leaves to each device what it lacks.
std::map<std::string, Shortfall> shortfalls_of(const Sources& sources,
                                               const Definitions& definitions, const Plan& plan) {
  std::map<std::string, Shortfall> found;
  for (const PlannedTarget& planned : plan.targets) {
    const Target& target = *planned.target;
    if (target.gives_spirv() || target.name() == source_target || has_reached_macro_limit()) {
      continue;
    }
    std::vector<Input> files;
    for (const Input& input : sources.inputs) {
      files.push_back(input.with(definitions).with(plan.vendor_definitions_of(planned)));
    }
    if (std::optional<Shortfall> shortfall = find_shortfall(files, planned)) {
      found.emplace(target.name(), std::move(*shortfall));
    }
  }
  return found;
}

/// With one variant, what a target lacks is an error. Clang's own says it well, but ocloc's does
/// not.
bool is_excused(const std::map<std::string, Shortfall>& shortfalls, const Input& input,
                const Plan& plan) {
  for (const auto& [target, shortfall] : shortfalls) {
    if (plan.variants.size() == 1 && !shortfall.error.empty()) {
      if (std::ranges::any_of(plan.targets, [&name = target](const PlannedTarget& each) {
            return each.target->name() == name && each.target->builds_from_images() &&
                   !each.target->vendor().empty();
          })) {
        throw base::kernel_failure(
            fmt::format("cannot build '{}' for {}: {}", input.path, target, shortfall.error));
      }
      return false;
    }
  }
  return !shortfalls.empty();
}

}  // namespace

BuiltVariant build_variant(const Sources& sources, const Definitions& definitions,
                           const Plan& whole, std::ostream& log) {
  const Plan plan = keeping(whole, [&](const PlannedTarget& each) {
    return std::ranges::count(whole.variants_of(each), definitions) != 0;
  });
  // Only after a failure is anything left out, so the checks can never cost an image that builds.
  std::ostringstream messages;
  std::map<std::string, Shortfall> shortfalls;
  try {
    BuiltVariant built = build_for_all(sources, definitions, plan, messages);
    log << messages.str();
    return built;
  } catch (const base::Failure& failure) {
    if (failure.status() == base::Status::bad_kernels) {
      shortfalls = shortfalls_of(sources, definitions, plan);
    }
    if (!is_excused(shortfalls, sources.inputs[0], plan)) {
      log << messages.str();
      throw;
    }
  }
  const auto is_able = [&](const PlannedTarget& each) {
    return !shortfalls.contains(each.target->name());
  };
  BuiltVariant built = build_for_all(sources, definitions, keeping(plan, is_able), log);
  for (const auto& [target, shortfall] : shortfalls) {
    built.left_out.push_back({target, explain(shortfall, built.variant), !shortfall.error.empty()});
  }
  return built;
}

}  // namespace clpc::compiler
