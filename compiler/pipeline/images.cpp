#include "pipeline/images.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "format/merge.hpp"
#include "frontend/branches.hpp"
#include "link/link.hpp"
#include "process/child.hpp"
#include "targets/source/flatten.hpp"

namespace clpc::compiler {
namespace {

using format::Image;
using format::Variant;

std::string checks_for(const Interface& interface, const Analysis& analysis,
                       const FlatSource& source, std::size_t file) {
  std::map<std::string, KernelDependence> dependences = analysis.dependences;
  for (const Signature& kernel : interface.kernels) {
    // If the analysis did not see it, only another vendor has it.
    dependences.try_emplace(kernel.name, KernelDependence{"1", ""});
  }
  return layout_checks(interface, dependences, source.macros, file);
}

/// In a child process, so that a crash inside LLVM becomes an error.
std::vector<Image> build_target(const Target& target, const Job& job, std::ostream& log) {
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

std::vector<format::Setting> conditions_for(const Audience& audience, std::size_t target) {
  std::vector<format::Setting> all;
  for (std::size_t file = 0; file < audience.inputs.size(); ++file) {
    for (format::Setting& condition :
         macro_conditions(audience.inputs[file], audience.plan.targets[target].environment,
                          audience.analyses[file].macro_uses[target])) {
      if (std::ranges::count(all, condition) == 0) {
        all.push_back(std::move(condition));
      }
    }
  }
  return all;
}

/// Which of a plan's targets are built when.
enum class Stage : std::uint8_t { front_end, vendors_tools, installed_drivers };

Stage stage_of(const Target& target) {
  return !target.builds_from_images() ? Stage::front_end
         : target.vendor().empty()    ? Stage::installed_drivers
                                      : Stage::vendors_tools;
}

class ImageBuilder {
 public:
  ImageBuilder(const std::string& name, std::ostream& log) : name_{name}, log_{log} {}

  bool is_complete() const { return complete_; }

  void add_stage(Variant& variant, Stage stage, const Audience& audience, const Input& input) {
    for (std::size_t i = 0; i < audience.plan.targets.size(); ++i) {
      const PlannedTarget& planned = audience.plan.targets[i];
      const bool is_portable = stage == Stage::front_end && planned.target->vendor().empty();
      // NVIDIA's driver takes no SPIR-V.
      if (stage_of(*planned.target) != stage || (is_portable && audience.vendor == "nvidia")) {
        continue;
      }
      Job job{name_, input, planned.environment, variant, {}};
      if (stage == Stage::front_end) {
        job.macro_conditions = conditions_for(audience, i);
      }
      const bool may_fail = (planned.is_default || (is_portable && !audience.vendor.empty())) &&
                            audience.plan.with_source && !input.options.language.cpp;
      for (Image& image : is_portable ? portable_images(*planned.target, job, may_fail)
                                      : build_target(*planned.target, job, log_)) {
        if (is_portable) {
          image.conditions.insert(image.conditions.begin(), audience.conditions.begin(),
                                  audience.conditions.end());
        }
        add_image(variant, std::move(image));
      }
    }
  }

  /// Most files of a project test no vendor's macro, and are then compiled only once.
  void share_between_audiences() { shares_ = true; }

 private:
  std::vector<Image> portable_images(const Target& target, const Job& job, bool may_fail) {
    const std::string digest = shares_ ? preprocessed_digest(job.input, job.environment) : "";
    const std::string key = target.name() + digest + definitions_text(job.macro_conditions);
    if (!digest.empty() && built_.contains(key)) {
      return built_[key];
    }
    std::vector<Image>& images = built_[key] = {};
    try {
      images = build_target(target, job, log_);
    } catch (const process::Failure& failure) {
      // With no message, the front end has reported an error in the program itself.
      if (*failure.what() == '\0' || !may_fail || job.input.options.warnings_are_errors()) {
        throw;
      }
      complete_ = false;
      if (job.input.options.shows_warnings()) {
        process::warn(log_, failure.what() + std::string{"\nThe bundle goes on without that image, "
                                                         "and has the source."});
      }
    }
    return images;
  }

  const std::string& name_;
  std::ostream& log_;
  bool complete_ = true;
  bool shares_ = false;
  std::map<std::string, std::vector<Image>> built_;
};

}  // namespace

ProgramText program_text(const Audience& audience, const std::vector<Interface>& interfaces,
                         std::ostream& log) {
  // One numbering of macros' definitions must hold for all files.
  Preprocessing observed;
  for (const Analysis& analysis : audience.analyses) {
    observe(observed, analysis.observed);
  }
  ProgramText result;
  std::vector<LinkedFile> files;
  for (std::size_t i = 0; i < audience.inputs.size(); ++i) {
    const Analysis& analysis = audience.analyses[i];
    FlatSource flat = flatten(audience.inputs[i], observed);
    result.digest += flat.digest;
    result.files.insert(result.files.end(), flat.files.begin(), flat.files.end());
    result.searched.merge(flat.searched);
    std::string checks =
        audience.inputs[i].options.language.cpp ? "" : checks_for(interfaces[i], analysis, flat, i);
    files.push_back({std::move(flat.text), std::move(checks), analysis.environments});
  }
  if (files.size() == 1) {
    result.input = audience.inputs[0];
    result.source = files[0].text + files[0].checks;
  } else {
    Linked linked = link(audience.inputs[0], files, log);
    result.input = std::move(linked.input);
    result.source = std::move(linked.source);
  }
  return result;
}

bool add_images(Variant& variant, const std::string& name, const std::vector<Audience>& audiences,
                const std::vector<ProgramText>& texts, std::ostream& log) {
  ImageBuilder builder{name, log};
  if (audiences.size() > 1) {
    builder.share_between_audiences();
  }
  for (std::size_t i = 0; i < audiences.size(); ++i) {
    // A vendor's tool must find only the source that is meant for it.
    Variant part = variant;
    part.images.clear();
    if (!texts[i].input.options.language.cpp) {
      Image& source = part.images.emplace_back();
      source.name = "source";
      source.options = variant.options;
      source.conditions = audiences[i].conditions;
      source.payload = format::Payload::of(texts[i].source);
    }
    builder.add_stage(part, Stage::front_end, audiences[i], texts[i].input);
    builder.add_stage(part, Stage::vendors_tools, audiences[i], texts[i].input);
    for (Image& image : part.images) {
      add_image(variant, std::move(image));
    }
  }
  // These choose for each device by the conditions, as a program would.
  builder.add_stage(variant, Stage::installed_drivers, audiences[0], texts[0].input);
  return builder.is_complete();
}

}  // namespace clpc::compiler
