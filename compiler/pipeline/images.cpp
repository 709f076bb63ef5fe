#include "compiler/pipeline/images.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/process/child.hpp"
#include "bundle/merge.hpp"
#include "bundle/packed_images.hpp"
#include "devices/vendors.hpp"

namespace clpc::compiler {
namespace {

using bundle::Image;
using bundle::Variant;

/// In a child process, so that a crash inside LLVM becomes an error.
std::vector<Image> build_target(const Target& target, const Job& job, std::ostream& log) {
  process::Child child{process::forked([&](std::ostream& child_log) {
    job.input.files->close();
    return bundle::pack_images(target.build(job, child_log));
  })};
  try {
    return bundle::unpack_images(child.wait().take(log, "LLVM"));
  } catch (const base::ReportedFailure&) {
    throw;
  } catch (const base::Failure& failure) {
    throw base::Failure{
        failure.status(),
        fmt::format("cannot build '{}' for {}: {}", job.input.path, target.name(), failure.what())};
  }
}

/// Which of a plan's targets are built when.
enum class Stage : std::uint8_t { front_end, vendors_tools, installed_drivers };

Stage stage_of(const Target& target) {
  return !target.builds_from_images() ? Stage::front_end
         : target.vendor().empty()    ? Stage::installed_drivers
                                      : Stage::vendors_tools;
}

std::vector<std::string> targets_with_same_program(const AnalysedGroup& group, std::size_t target) {
  std::vector<std::string> names;
  for (std::size_t earlier = 0; earlier < target; ++earlier) {
    if (std::ranges::all_of(group.analyses, [&](const Analysis& analysis) {
          return read_alike(analysis, group.plan, earlier, target);
        })) {
      names.push_back(group.plan.targets[earlier].target->name());
    }
  }
  return names;
}

class ImageBuilder {
 public:
  /// Most files test no vendor's macro. If it `shares`, all groups get one compilation of those.
  ImageBuilder(const std::string& name, bool shares, std::ostream& log)
      : name_{name}, log_{log}, shares_{shares} {}

  bool is_complete() const { return complete_; }

  void add_stage(Variant& variant, Stage stage, const LinkedGroup& linked) {
    const AnalysedGroup& group = linked.group;
    const Input& input = linked.program;
    for (std::size_t i = 0; i < group.plan.targets.size(); ++i) {
      const PlannedTarget& planned = group.plan.targets[i];
      const bool is_portable = stage == Stage::front_end && planned.target->vendor().empty();
      if (stage_of(*planned.target) != stage ||
          (is_portable && devices::speaks_ptx(group.vendor))) {
        continue;
      }
      const bool may_fail = (planned.is_default || (is_portable && !group.vendor.empty())) &&
                            group.plan.with_source && !input.options.language.cpp &&
                            !input.options.warnings_are_errors();
      const Job job{name_,
                    input,
                    planned.environment,
                    variant,
                    group.macro_conditions[i],
                    may_fail,
                    targets_with_same_program(group, i)};
      for (Image& image : is_portable ? portable_images(*planned.target, job)
                                      : build_target(*planned.target, job, log_)) {
        if (is_portable) {
          image.conditions.insert(image.conditions.begin(), group.conditions.begin(),
                                  group.conditions.end());
        }
        add_image(variant, std::move(image));
      }
    }
  }

 private:
  std::vector<Image> portable_images(const Target& target, const Job& job) {
    const std::string digest = shares_ ? fingerprint(job.input, job.environment).digest : "";
    const std::string key = target.name() + digest + definitions_text(job.macro_conditions);
    if (!digest.empty() && built_.contains(key)) {
      return built_[key];
    }
    std::vector<Image>& images = built_[key] = {};
    try {
      images = build_target(target, job, log_);
    } catch (const base::Failure& failure) {
      // What the front end has reported is an error in the program itself.
      if (base::is_reported(failure) || !job.may_fail) {
        throw;
      }
      complete_ = false;
      if (job.input.options.shows_warnings()) {
        base::warn(log_, failure.what() + std::string{"\nThe bundle goes on without that image, "
                                                      "and has the source."});
      }
    }
    return images;
  }

  const std::string& name_;
  std::ostream& log_;
  bool complete_ = true;
  bool shares_;
  std::map<std::string, std::vector<Image>> built_;
};

}  // namespace

bool add_images(Variant& variant, const std::string& name, const std::vector<LinkedGroup>& groups,
                std::ostream& log) {
  ImageBuilder builder{name, groups.size() > 1, log};
  for (const LinkedGroup& linked : groups) {
    // A vendor's tool must find only the source that is meant for it.
    Variant part = variant;
    part.images.clear();
    if (!linked.program.options.language.cpp) {
      Image& source = part.images.emplace_back();
      source.name = "source";
      source.options = variant.options;
      source.conditions = linked.group.conditions;
      source.payload = bundle::Payload::of(linked.source);
    }
    builder.add_stage(part, Stage::front_end, linked);
    builder.add_stage(part, Stage::vendors_tools, linked);
    for (Image& image : part.images) {
      add_image(variant, std::move(image));
    }
  }
  // These choose for each device by the conditions, as a program would.
  builder.add_stage(variant, Stage::installed_drivers, groups[0]);
  return builder.is_complete();
}

}  // namespace clpc::compiler
