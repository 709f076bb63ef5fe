#include "compiler/pipeline/target_checks.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "compiler/checks/checker.hpp"
#include "compiler/checks/report/text.hpp"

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

/// Whether the finding means that no device of the target runs the kernel. Not so for `native`:
/// drivers run recursion that their optimisers turn into a loop, CPU drivers forgive most limits,
/// and a program may keep a kernel for larger devices than the build machine's.
bool is_certain(const Finding& finding, const Devices& devices) {
  const bool for_all = std::ranges::all_of(devices.profiles, [&](const std::string& profile) {
    return std::ranges::count(finding.profiles, profile) != 0;
  });
  return !devices.target.vendor().empty() && for_all &&
         (finding.excesses.empty() || devices.target.has_known_limits());
}

}  // namespace

void check_for_targets(const Input& input, const Plan& plan, const checks::Survey& first,
                       std::ostream& log) {
  std::vector<Profile> profiles;
  std::vector<Devices> targets;
  for (const PlannedTarget& planned : plan.targets) {
    targets.push_back({*planned.target, {}});
    for (const devices::Description& device : planned.target->devices()) {
      targets.back().profiles.push_back(device.name);
      // In the target's environment, so that it sees the code that the target's images have.
      profiles.push_back({device, planned.environment});
    }
  }
  checks::Report report = checks::find_unreported_errors(input, profiles, first);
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
    throw base::ReportedFailure{};
  }
}

}  // namespace clpc::compiler
