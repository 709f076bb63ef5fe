#include "compiler/pipeline/build.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "base/failure.hpp"
#include "base/hash.hpp"
#include "base/process/installed.hpp"
#include "base/text.hpp"
#include "bundle/size_limit.hpp"
#include "compiler/cache/identity.hpp"
#include "compiler/checks/report/text.hpp"
#include "compiler/pipeline/device_groups.hpp"
#include "compiler/pipeline/unused_definitions.hpp"
#include "compiler/pipeline/variant.hpp"

namespace clpc::compiler {
namespace {

using bundle::ImageKind;
using bundle::Variant;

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

class ProgramBuilder {
 public:
  ProgramBuilder(const Sources& sources, const Plan& asked, std::ostream& log)
      : sources_{sources},
        borrows_spirv_{borrows_spirv(first_.options.language, asked)},
        plan_{borrows_spirv_ ? with_spirv(asked, log) : asked},
        log_{log} {}

  BuiltProgram build() {
    for (const Definitions& definitions : plan_.variants) {
      add(definitions);
    }
    for (const PlannedTarget& planned : plan_.targets) {
      require_some_variant(planned);
      if (planned.has_own_default) {
        mark_own_default(planned);
      }
    }
    if (std::ranges::all_of(program_.contents.variants,
                            [](const Variant& each) { return each.images.empty(); })) {
      throw base::setup_failure("the bundle of '" + first_.path +
                                "' would have no image: its targets give only the source, which "
                                "--no-source and C++ for OpenCL leave out");
    }
    return std::move(program_);
  }

 private:
  BuiltVariant build_and_report(const Definitions& definitions) {
    std::ostringstream messages;
    const std::string note =
        definitions.empty() ? ""
                            : "clpc: note: in the variant " + definitions_text(definitions) + "\n";
    try {
      BuiltVariant built = build_variant(sources_, definitions, plan_, messages);
      // Most warnings are the same in every variant.
      if (!messages.str().empty() && shown_.insert(messages.str()).second) {
        log_ << messages.str() << note;
      }
      return built;
    } catch (const std::exception&) {
      log_ << messages.str() << note;
      throw;
    }
  }

  void add(const Definitions& definitions) {
    BuiltVariant built = build_and_report(definitions);
    for (const LeftOut& each : built.left_out) {
      if (first_.options.shows_warnings()) {
        log_ << fmt::format("clpc: note: {} is left out for {}: {}\n",
                            definitions.empty() ? "'" + first_.path + "'"
                                                : "the variant " + definitions_text(definitions),
                            each.target, each.reason);
      }
      if (each.is_error) {
        errors_[each.target].push_back(each.reason);
      }
    }
    std::erase_if(built.variant.images, [&](const bundle::Image& image) {
      return (image.kind == ImageKind::source && !plan_.with_source) ||
             (image.kind == ImageKind::spirv && borrows_spirv_);
    });
    for (const bundle::Setting& comment : built.comments) {
      if (!comment.value.empty() && std::ranges::count(program_.comments, comment) == 0) {
        program_.comments.push_back(comment);
      }
    }
    program_.repeatable &= built.is_complete;
    program_.contents.variants.push_back(std::move(built.variant));
    // Here, and not after the last variant.
    size_.add(program_.contents.variants.back());
    if (size_.is_too_large()) {
      throw base::setup_failure("the bundle would be larger than the limit of 1 GiB");
    }
  }

  void require_some_variant(const PlannedTarget& planned) {
    const std::vector<std::string>& errors = errors_[planned.target->name()];
    if (errors.size() == plan_.variants_of(planned).size()) {
      throw base::kernel_failure(fmt::format("no variant of '{}' can be built for {}: {}",
                                             first_.path, planned.target->name(), errors[0]));
    }
  }

  /// In the first of its variants that it could build.
  void mark_own_default(const PlannedTarget& planned) {
    for (const Definitions& definitions : planned.variants) {
      const auto place = std::ranges::find(plan_.variants, definitions) - plan_.variants.begin();
      bool is_marked = false;
      for (bundle::Image& image : program_.contents.variants[place].images) {
        if (is_named_under(image.name, base::split(planned.target->name())[0])) {
          is_marked = image.is_default = true;
        }
      }
      if (is_marked) {
        return;
      }
    }
  }

  const Sources& sources_;
  const Input& first_ = sources_.inputs[0];
  bool borrows_spirv_;
  Plan plan_;
  std::ostream& log_;
  BuiltProgram program_{{sources_.name, {}}, {}};
  std::set<std::string> shown_;
  /// For each target, why it could not build each variant that it was left out of.
  std::map<std::string, std::vector<std::string>> errors_;
  bundle::SizeCount size_;
};

/// Lets `clpc merge` tell that other variants are of the same program.
std::string digest_without_definitions(const Sources& sources) {
  std::string text =
      sources.inputs[0].options.language.name + sources.inputs[0].options.driver_options();
  for (Input input : sources.inputs) {
    input.options.macros.clear();
    text += flatten(input, {}).digest;
  }
  return base::digest(text);
}

}  // namespace

BuiltProgram build_program(std::string name, std::vector<Input> inputs, const Plan& plan,
                           std::ostream& log) {
  const Sources sources = read_sources(std::move(name), std::move(inputs), plan);
  const Input& first = sources.inputs[0];
  if (plan.reports_unused) {
    const checks::Report report = find_unused_definitions(sources, plan);
    log << checks::as_text(report, first.options.colour);
    if (report.count(checks::Severity::error) != 0) {
      throw base::ReportedFailure{};
    }
  }
  BuiltProgram program = ProgramBuilder{sources, plan, log}.build();
  if (!plan.variants[0].empty()) {
    program.contents.source_digest = digest_without_definitions(sources);
  }
  std::ranges::transform(sources.inputs, std::back_inserter(program.dependencies), &Input::path);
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
