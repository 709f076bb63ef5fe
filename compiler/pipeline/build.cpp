#include "pipeline/build.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "format/hash.hpp"
#include "format/merge.hpp"
#include "frontend/branches.hpp"
#include "interface/encoding.hpp"
#include "launch/geometry.hpp"
#include "pipeline/analysis.hpp"
#include "pipeline/target_checks.hpp"
#include "process/child.hpp"
#include "targets/source/file_set.hpp"
#include "targets/source/flatten.hpp"
#include "targets/table.hpp"

namespace clpc::compiler {
namespace {

using format::ImageKind;
using format::Variant;

void declare_local_sizes(Variant& variant, const Input& input, const Plan& plan) {
  for (const LocalSize& declared : plan.local_sizes) {
    const auto kernel = std::ranges::find(variant.kernels, declared.kernel, &format::Kernel::name);
    if (kernel == variant.kernels.end()) {
      if (plan.one_of_several) {
        continue;
      }
      throw process::setup_failure(fmt::format(
          "--local-size names '{}', which is not a kernel in '{}'", declared.kernel, input.path));
    }
    if (kernel->required_size != format::WorkSize{} && kernel->required_size != declared.size) {
      throw process::setup_failure(fmt::format(
          "--local-size gives '{}' {}, but its reqd_work_group_size is {}", declared.kernel,
          detail::size_text(declared.size), detail::size_text(kernel->required_size)));
    }
    kernel->local_sizes.push_back(declared.size);
  }
}

Variant describe_variant(const Input& input, const Plan& plan, const Analysis& analysis,
                         const FlatSource& source) {
  const SourceOptions& options = input.options;
  Variant variant;
  for (const Macro& macro : options.macros) {
    std::erase_if(variant.definitions,
                  [&](const format::Setting& earlier) { return earlier.name == macro.name; });
    if (macro.value) {
      variant.definitions.push_back({macro.name, *macro.value});
    }
  }
  variant.options = options.driver_options();
  variant.program_digest = format::digest(source.digest + options.language.name + variant.options);
  store_interface(analysis.interface, variant);
  for (format::Kernel& kernel : variant.kernels) {
    kernel.partial_groups = options.language.version >= 200 &&
                            !options.has_opencl_option("-cl-uniform-work-group-size");
  }
  declare_local_sizes(variant, input, plan);
  return variant;
}

format::Image source_image(const Variant& variant, const Analysis& analysis,
                           const FlatSource& source) {
  format::Image image;
  image.name = "source";
  image.kind = ImageKind::source;
  image.options = variant.options;
  image.payload = format::Payload::of(
      source.text + layout_checks(analysis.interface, analysis.dependences, source.macros));
  return image;
}

/// In a child process, so that a crash inside LLVM becomes an error.
std::vector<format::Image> build_target(const Target& target, const Job& job, std::ostream& log) {
  process::Child child{[&](std::ostream& child_log) {
    Variant result;
    result.images = target.build(job, child_log);
    return format::write_contents({job.name, {result}});
  }};
  try {
    const std::string bytes = child.wait().take(log, "LLVM");
    return format::read_contents(format::Storage::owning(bytes)).variants[0].images;
  } catch (const process::Failure& failure) {
    if (*failure.what() == '\0') {
      throw;
    }
    throw process::Failure{
        failure.status(),
        fmt::format("cannot build '{}' for {}: {}", job.input.path, target.name(), failure.what())};
  }
}

void add_target_images(Variant& variant, const std::string& name, const Input& input,
                       const Plan& plan, const Analysis& analysis, bool from_images,
                       std::ostream& log) {
  const bool has_fallback = plan.with_source && !input.options.language.cpp;
  for (std::size_t i = 0; i < plan.targets.size(); ++i) {
    const PlannedTarget& planned = plan.targets[i];
    if (planned.target->builds_from_images() != from_images) {
      continue;
    }
    Job job{name, input, planned.environment, variant, {}};
    if (!from_images) {
      job.macro_conditions = macro_conditions(input, planned.environment, analysis.macro_uses[i]);
    }
    try {
      for (format::Image& image : build_target(*planned.target, job, log)) {
        add_image(variant, std::move(image));
      }
    } catch (const process::Failure& failure) {
      // With no message, the front end has reported an error in the program itself.
      if (*failure.what() == '\0' || !planned.is_default || !has_fallback ||
          input.options.warnings_are_errors()) {
        throw;
      }
      if (input.options.shows_warnings()) {
        process::warn(
            log, failure.what() +
                     std::string{"\nThe bundle goes on without that image, and has the source."});
      }
    }
  }
}

/// C++ for OpenCL has no source image, so drivers that are to make machine code need SPIR-V.
Plan with_spirv_for_drivers(Plan plan, std::ostream& log) {
  for (const auto& target : find_targets({"spirv"}, {})) {
    plan.targets.push_back({target, target->environment(log)});
  }
  return plan;
}

}  // namespace

BuiltProgram build_program(const std::string& name, const Input& input, const Plan& asked,
                           std::ostream& log) {
  read_source(input.path);
  const auto asks_for = [&](auto test) {
    return std::ranges::any_of(asked.targets,
                               [&](const PlannedTarget& each) { return test(*each.target); });
  };
  const bool borrows_spirv =
      input.options.language.cpp &&
      asks_for([](const Target& target) { return target.builds_from_images(); }) &&
      !asks_for([](const Target& target) { return target.name().starts_with("spirv"); });
  const Plan plan = borrows_spirv ? with_spirv_for_drivers(asked, log) : asked;

  const Analysis analysis = analyse(input, plan, log);
  check_for_targets(input, plan, log);
  const FlatSource source = flatten(input, analysis.observed);
  Variant variant = describe_variant(input, plan, analysis, source);
  if (!input.options.language.cpp) {
    add_image(variant, source_image(variant, analysis, source));
  }
  add_target_images(variant, name, input, plan, analysis, false, log);
  add_target_images(variant, name, input, plan, analysis, true, log);
  std::erase_if(variant.images, [&](const format::Image& image) {
    return (image.kind == ImageKind::source && !plan.with_source) ||
           (image.kind == ImageKind::spirv && borrows_spirv);
  });
  return {{name, {std::move(variant)}}, source.files};
}

}  // namespace clpc::compiler
