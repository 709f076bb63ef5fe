#include "pipeline/build.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "format/hash.hpp"
#include "interface/encoding.hpp"
#include "launch/geometry.hpp"
#include "pipeline/images.hpp"
#include "process/failure.hpp"
#include "system/text.hpp"
#include "targets/source/file_set.hpp"
#include "targets/source/flatten.hpp"

namespace clpc::compiler {
namespace {

using format::ImageKind;
using format::Variant;

void declare_local_sizes(Variant& variant, const Plan& plan) {
  for (const LocalSize& declared : plan.local_sizes) {
    const auto kernel = std::ranges::find(variant.kernels, declared.kernel, &format::Kernel::name);
    if (kernel == variant.kernels.end()) {
      continue;
    }
    if (kernel->required_size != format::WorkSize{} && kernel->required_size != declared.size) {
      throw process::setup_failure(fmt::format(
          "--local-size gives '{}' {}, but its reqd_work_group_size is {}", declared.kernel,
          detail::size_text(declared.size), detail::size_text(kernel->required_size)));
    }
    kernel->local_sizes.push_back(declared.size);
  }
}

void require_sized_kernels(const format::Contents& contents, const Input& input, const Plan& plan) {
  for (const LocalSize& declared : plan.local_sizes) {
    if (!plan.one_of_several && std::ranges::none_of(contents.variants, [&](const Variant& each) {
          return std::ranges::count(each.kernels, declared.kernel, &format::Kernel::name) != 0;
        })) {
      throw process::setup_failure(fmt::format(
          "--local-size names '{}', which is not a kernel in '{}'", declared.kernel, input.path));
    }
  }
}

/// Those that hold on every device.
Definitions common_definitions(const SourceOptions& options, const Plan& plan) {
  Definitions definitions;
  const auto forget = [&](const std::string& name) {
    std::erase_if(definitions, [&](const format::Setting& each) { return each.name == name; });
  };
  for (const Macro& macro : options.macros) {
    forget(macro.name);
    if (macro.value) {
      definitions.push_back({macro.name, *macro.value});
    }
  }
  for (const auto& [vendor, own] : plan.vendor_definitions) {
    for (const format::Setting& definition : own) {
      forget(definition.name);
    }
  }
  return definitions;
}

Variant describe_variant(const SourceOptions& options, const Plan& plan, const Interface& interface,
                         const std::string& text_digests) {
  Variant variant;
  variant.definitions = common_definitions(options, plan);
  variant.options = options.driver_options();
  variant.program_digest = format::digest(text_digests + options.language.name + variant.options);
  store_interface(interface, variant);
  for (format::Kernel& kernel : variant.kernels) {
    kernel.partial_groups = options.language.version >= 200 &&
                            !options.has_opencl_option("-cl-uniform-work-group-size");
  }
  declare_local_sizes(variant, plan);
  return variant;
}

void add_variant(BuiltProgram& program, std::vector<Input> inputs, const Definitions& definitions,
                 const Plan& plan, std::ostream& log) {
  for (Input& input : inputs) {
    input = with_definitions(std::move(input), definitions);
  }
  const std::vector<Audience> audiences = analyse_for_audiences(inputs, plan, log);
  const std::vector<Interface> interfaces = file_interfaces(audiences, log);
  const Interface interface = program_interface(inputs, interfaces, log);
  std::vector<ProgramText> texts;
  std::string digests;
  for (const Audience& audience : audiences) {
    const ProgramText& text = texts.emplace_back(program_text(audience, interfaces, log));
    digests += audience.vendor + text.digest;
    program.dependencies.insert(program.dependencies.end(), text.files.begin(), text.files.end());
    program.searched.insert(text.searched.begin(), text.searched.end());
    // Those that name their file outright have been answered, and are no longer in the text.
    program.repeatable &= !detail::contains(text.source, "__has_include") &&
                          !detail::contains(text.source, "__has_embed");
  }
  Variant variant = describe_variant(inputs[0].options, plan, interface, digests);
  program.repeatable &= add_images(variant, program.contents.name, audiences, texts, log);
  program.contents.variants.push_back(std::move(variant));
}

/// C++ for OpenCL has no source image, so drivers that are to make machine code need SPIR-V.
bool borrows_spirv(const Language& language, const Plan& plan) {
  const auto asks_for = [&](auto test) {
    return std::ranges::any_of(plan.targets,
                               [&](const PlannedTarget& each) { return test(*each.target); });
  };
  return language.cpp &&
         asks_for([](const Target& target) { return target.builds_from_images(); }) &&
         !asks_for([](const Target& target) { return target.name().starts_with("spirv"); });
}

/// Throws on files that are too large, too deeply or too often included, or UTF-16, before Clang
/// spends time on them. A bundle is to hold `copies` of their text.
void require_within_limits(const std::vector<Input>& inputs, std::size_t copies) {
  std::size_t size = 0;
  for (const Input& input : inputs) {
    size += flatten(input, {}).text.size();
    if (size > max_source_size) {
      throw process::kernel_failure("with '" + input.path +
                                    "', the program is larger than the limit of 64 MiB");
    }
  }
  if (size * copies > format::max_bundle_size) {
    throw process::setup_failure(
        "with the source of each variant, the bundle would be larger than the limit of 1 GiB");
  }
}

/// Refuses a bundle as soon as it is too large, not after its last variant.
class SizeMeter {
 public:
  void add(const Variant& variant) {
    for (const format::Image& image : variant.images) {
      size_ += payloads_.insert(image.payload.checksum).second ? image.payload.size : 0;
    }
    if (size_ > format::max_bundle_size) {
      throw process::setup_failure("the bundle would be larger than the limit of 1 GiB");
    }
  }

 private:
  std::set<std::uint64_t> payloads_;
  std::uint64_t size_ = 0;
};

}  // namespace

BuiltProgram build_program(const std::string& name, const std::vector<Input>& inputs,
                           const Plan& asked, std::ostream& log) {
  require_within_limits(inputs, asked.with_source ? asked.variants.size() : 1);
  const bool borrows = borrows_spirv(inputs[0].options.language, asked);
  const Plan plan = borrows ? with_spirv(asked, log) : asked;

  BuiltProgram program{{name, {}}, {}};
  std::ranges::transform(inputs, std::back_inserter(program.dependencies), &Input::path);
  std::set<std::string> shown;
  SizeMeter meter;
  for (const Definitions& definitions : plan.variants) {
    std::ostringstream messages;
    const std::string note =
        definitions.empty() ? ""
                            : "clpc: note: in the variant " + definitions_text(definitions) + "\n";
    try {
      add_variant(program, inputs, definitions, plan, messages);
    } catch (const std::exception&) {
      log << messages.str() << note;
      throw;
    }
    // Most warnings are the same in every variant.
    if (!messages.str().empty() && shown.insert(messages.str()).second) {
      log << messages.str() << note;
    }
    std::erase_if(program.contents.variants.back().images, [&](const format::Image& image) {
      return (image.kind == ImageKind::source && !plan.with_source) ||
             (image.kind == ImageKind::spirv && borrows);
    });
    meter.add(program.contents.variants.back());
  }
  require_sized_kernels(program.contents, inputs[0], plan);
  std::set<std::string> listed;
  std::erase_if(program.dependencies,
                [&](const std::string& path) { return !listed.insert(path).second; });
  return program;
}

}  // namespace clpc::compiler
