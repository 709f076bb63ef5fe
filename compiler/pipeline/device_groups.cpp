#include "compiler/pipeline/device_groups.hpp"

#include <algorithm>
#include <sstream>

#include "base/text.hpp"
#include "compiler/frontend/remedy.hpp"
#include "compiler/targets/spirv/spirv.hpp"
#include "devices/fit.hpp"
#include "devices/vendors.hpp"

namespace clpc::compiler {
namespace {

bool compiles(const std::vector<Input>& files, const Environment& environment) {
  std::ostringstream ignored;
  return std::ranges::all_of(files, [&](const Input& input) {
    return parse(input, environment, Depth::errors_only, ignored).valid;
  });
}

/// Code for NVIDIA often has PTX in `asm` statements. No SPIR-V is made of it, so it can be read
/// as that vendor's compiler would.
Plan in_dialect_of(const std::string& vendor, Plan plan) {
  for (PlannedTarget& each : plan.targets) {
    if (devices::speaks_ptx(vendor) && each.target->vendor().empty()) {
      each.environment.allow_inline_ptx();
    }
  }
  return plan;
}

DeviceGroup group_of(const std::string& vendor, const std::vector<Input>& files, const Plan& plan) {
  DeviceGroup group{
      vendor, {{devices::condition::vendor, vendor}}, in_dialect_of(vendor, plan), {}};
  for (const Input& input : files) {
    group.files.push_back(input.with(plan.vendor_definitions.at(vendor)));
  }
  const auto is_own = [&](const PlannedTarget& each) { return each.target->vendor() == vendor; };
  const bool has_own = std::ranges::any_of(plan.targets, is_own);
  // A vendor's code may use built-ins that only its own target knows.
  std::erase_if(group.plan.targets, [&](const PlannedTarget& each) {
    return !is_own(each) && (!each.target->vendor().empty() ||
                             (has_own && !compiles(group.files, each.environment)));
  });
  return group;
}

DeviceGroup everyone_else(const std::vector<Input>& files, const Plan& plan) {
  DeviceGroup group{"", {}, plan, files};
  std::vector<std::string> vendors;
  for (const auto& [vendor, definitions] : plan.vendor_definitions) {
    vendors.push_back(vendor);
  }
  if (!vendors.empty()) {
    group.conditions = {{devices::condition::other_vendor, base::join(vendors, " ")}};
  }
  std::erase_if(group.plan.targets, [&](const PlannedTarget& each) {
    return plan.vendor_definitions.contains(each.target->vendor());
  });
  return group;
}

/// If only drivers are to compile the files, they are read as on a device that can.
void assume_what_source_needs(DeviceGroup& group) {
  std::vector<PlannedTarget>& targets = group.plan.targets;
  if (targets.size() != 1 || targets[0].target->name() != source_target) {
    return;
  }
  for (const Input& file : group.files) {
    if (const auto remedy = find_remedy(file, targets[0].environment);
        remedy && !remedy->needs_version_3) {
      for (Input& each : group.files) {
        remedy->apply_to(each, targets[0].environment);
      }
    }
  }
}

}  // namespace

Plan DeviceGroup::plan_for_reading(std::ostream& log) const {
  return plan.targets.empty() ? in_dialect_of(vendor, with_spirv(plan, log)) : plan;
}

std::vector<DeviceGroup> find_device_groups(const Sources& sources, const Definitions& variant,
                                            const Plan& plan) {
  std::vector<Input> files;
  for (const Input& input : sources.inputs) {
    files.push_back(input.with(variant));
  }
  std::vector<DeviceGroup> groups{everyone_else(files, plan)};
  for (const auto& [vendor, definitions] : plan.vendor_definitions) {
    groups.push_back(group_of(vendor, files, plan));
  }
  std::ranges::for_each(groups, assume_what_source_needs);
  return groups;
}

Plan with_spirv(Plan plan, std::ostream& log) {
  for (const auto& target : make_spirv64("", {})) {
    plan.targets.push_back({target, target->environment(log)});
  }
  return plan;
}

}  // namespace clpc::compiler
