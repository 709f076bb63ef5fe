#include "compiler/pipeline/build.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "base/failure.hpp"
#include "base/hash.hpp"
#include "base/process/installed.hpp"
#include "compiler/cache/identity.hpp"
#include "compiler/pipeline/images.hpp"
#include "interface/encoding.hpp"

namespace clpc::compiler {
namespace {

using bundle::ImageKind;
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

void require_sized_kernels(const bundle::Contents& contents, const Input& input, const Plan& plan) {
  for (const LocalSize& declared : plan.local_sizes) {
    if (!plan.one_of_several && std::ranges::none_of(contents.variants, [&](const Variant& each) {
          return std::ranges::count(each.kernels, declared.kernel, &bundle::Kernel::name) != 0;
        })) {
      throw base::setup_failure(fmt::format(
          "--local-size names '{}', which is not a kernel in '{}'", declared.kernel, input.path));
    }
  }
}

void warn_of_oversized_groups(const Variant& variant, const Plan& plan, std::ostream& log) {
  for (const PlannedTarget& planned : plan.targets) {
    const std::uint64_t limit = planned.target->devices()[0].limits.work_group_size;
    for (const bundle::Kernel& kernel : variant.kernels) {
      for (const bundle::WorkSize& size : kernel.local_sizes) {
        if (!planned.target->vendor().empty() && planned.target->has_known_limits() && limit != 0 &&
            size[0] * size[1] * size[2] > limit) {
          base::warn(log, fmt::format(
                              "--local-size gives '{}' {}, but {} runs at most {} work-items",
                              kernel.name, bundle::size_text(size), planned.target->name(), limit));
        }
      }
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
void add_variant(BuiltProgram& program, const Sources& sources, const Definitions& definitions,
                 const Plan& plan, std::ostream& log) {
  const std::vector<Audience> audiences = find_audiences(sources, definitions, plan);
  const AnalysedProgram analysed = analyse_program(audiences, log);
  const LinkedProgram linked = link_program(analysed, log);
  Variant variant = describe_variant(linked, definitions, plan);
  if (linked.options.shows_warnings()) {
    warn_of_oversized_groups(variant, plan, log);
  }
  const bool is_complete = add_images(variant, sources.name, linked.audiences, log);

  program.contents.variants.push_back(std::move(variant));
  program.repeatable &= is_complete;
}

/// C++ for OpenCL has no source image, so drivers that are to make machine code need SPIR-V.
bool borrows_spirv(const Language& language, const Plan& plan) {
  const auto asks_for = [&](auto test) {
    return std::ranges::any_of(plan.targets,
                               [&](const PlannedTarget& each) { return test(*each.target); });
  };
  return language.cpp &&
         asks_for([](const Target& target) { return target.builds_from_images(); }) &&
         !asks_for([](const Target& target) { return target.gives_spirv(); });
}

}  // namespace

BuiltProgram build_program(std::string name, std::vector<Input> inputs, const Plan& asked,
                           std::ostream& log) {
  const Sources sources = read_sources(std::move(name), std::move(inputs), asked);
  const Input& first = sources.inputs[0];
  const bool borrows = borrows_spirv(first.options.language, asked);
  const Plan plan = borrows ? with_spirv(asked, log) : asked;

  BuiltProgram program{{sources.name, {}}, {}};
  std::ranges::transform(sources.inputs, std::back_inserter(program.dependencies), &Input::path);
  std::set<std::string> shown;
  for (const Definitions& definitions : plan.variants) {
    std::ostringstream messages;
    const std::string note =
        definitions.empty() ? ""
                            : "clpc: note: in the variant " + definitions_text(definitions) + "\n";
    try {
      add_variant(program, sources, definitions, plan, messages);
    } catch (const std::exception&) {
      log << messages.str() << note;
      throw;
    }
    // Most warnings are the same in every variant.
    if (!messages.str().empty() && shown.insert(messages.str()).second) {
      log << messages.str() << note;
    }
    std::erase_if(program.contents.variants.back().images, [&](const bundle::Image& image) {
      return (image.kind == ImageKind::source && !plan.with_source) ||
             (image.kind == ImageKind::spirv && borrows);
    });
    if (program.contents.variants.back().images.empty()) {
      throw base::setup_failure("the bundle of '" + first.path +
                                "' would have no image: its targets give only the source, which "
                                "--no-source and C++ for OpenCL leave out");
    }
    // Here, and not after the last variant.
    if (is_too_large(program.contents)) {
      throw base::setup_failure("the bundle would be larger than the limit of 1 GiB");
    }
  }
  require_sized_kernels(program.contents, first, plan);
  for (const std::string& path : first.files->files()) {
    program.dependencies.push_back(path.substr(path.starts_with("./") ? 2 : 0));
  }
  std::set<std::string> listed;
  std::erase_if(program.dependencies,
                [&](const std::string& path) { return !listed.insert(path).second; });
  return program;
}

std::string tools_identity(const Plan& plan) {
  std::string identity = libraries_identity() + process::files_identity({builtins_header()});
  for (const PlannedTarget& planned : plan.targets) {
    identity += planned.target->tool_identity();
  }
  return identity;
}

}  // namespace clpc::compiler
