#include "pipeline/target_checks.hpp"

#include <algorithm>

#include "checks/checker.hpp"
#include "checks/formats/formats.hpp"
#include "process/failure.hpp"
#include "targets/native/native.hpp"

namespace clpc::compiler {
namespace {

using checks::Finding;
using checks::Profile;
using checks::Severity;

/// A target, with the devices that it is for.
struct Devices {
  const Target& target;
  std::vector<std::string> profiles;
};

/// Each has the target's environment, so that it sees the code that the target's images have.
std::vector<Profile> profiles_for(const PlannedTarget& planned) {
  const std::string name = planned.target->name();
  const std::string vendor = planned.target->vendor();
  std::vector<Profile> profiles(1);
  if (const std::string devices = installed_devices(*planned.target); !devices.empty()) {
    profiles = checks::parse_profiles(devices, "native");
  } else {
    if (!vendor.empty()) {
      profiles = checks::find_profiles(vendor == "intel" ? "intel-gpu" : vendor);
    }
    profiles[0].name = name;
  }
  for (Profile& profile : profiles) {
    profile.environment = planned.environment;
  }
  return profiles;
}

/// The vendor's profile is that of one family. Intel's families differ in their limits, and AMD's
/// newest ones have more local memory.
bool has_profiles_limits(const std::string& target) {
  return target.starts_with("intel:")
             ? target == "intel:tgllp"
             : !target.starts_with("amd:gfx95") && !target.starts_with("amd:gfx125");
}

/// Whether the finding means that no device of the target runs the kernel. Not so for `native`:
/// drivers run recursion that their optimisers turn into a loop, CPU drivers forgive most limits,
/// and a program may keep a kernel for larger devices than the build machine's.
bool is_certain(const Finding& finding, const Devices& devices) {
  const bool for_all = std::ranges::all_of(devices.profiles, [&](const std::string& profile) {
    return std::ranges::count(finding.profiles, profile) != 0;
  });
  return !devices.target.vendor().empty() && for_all &&
         (finding.excesses.empty() || has_profiles_limits(devices.target.name()));
}

}  // namespace

void check_for_targets(const Input& input, const Plan& plan, std::ostream& log) {
  std::vector<Profile> profiles;
  std::vector<Devices> targets;
  for (const PlannedTarget& planned : plan.targets) {
    targets.push_back({*planned.target, {}});
    for (Profile& profile : profiles_for(planned)) {
      targets.back().profiles.push_back(profile.name);
      profiles.push_back(std::move(profile));
    }
  }
  checks::Report report = checks::find_unreported_errors(input, profiles);
  for (Finding& finding : report.findings) {
    const bool certain = std::ranges::any_of(
        targets, [&](const Devices& devices) { return is_certain(finding, devices); });
    finding.severity = certain ? Severity::error : Severity::warning;
  }
  // `-Werror` is for the compiler's warnings. These take `-Werror=NAME`.
  checks::settle_severities(report, input.options,
                            input.options.shows_warnings() ? Severity::warning : Severity::ignored);
  log << checks::as_text(report, input.options.colour);
  if (report.count(Severity::error) != 0) {
    throw process::kernel_failure();
  }
}

}  // namespace clpc::compiler
