#include "compiler/pipeline/target_checks.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "compiler/checks/checker.hpp"
#include "compiler/checks/report/text.hpp"
#include "compiler/checks/surveyor.hpp"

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

void check_for_targets(const Input& input, const Plan& plan, const Analysis& analysis,
                       checks::Survey survey, std::ostream& log) {
  checks::Report report;
  std::vector<Devices> targets;
  for (std::size_t i = 0; i < plan.targets.size(); ++i) {
    const PlannedTarget& planned = plan.targets[i];
    // In the target's environment, so that it sees the code that the target's images have.
    Profile profile{planned.target->devices()[0], planned.environment};
    if (i != 0 && !read_alike(analysis, plan, i - 1, i)) {
      survey = checks::survey({input}, profile, checks::Reading::errors_only);
    }
    targets.push_back({*planned.target, {}});
    for (const devices::Description& device : planned.target->devices()) {
      targets.back().profiles.push_back(device.name);
      profile.device = device;
      report.absorb(checks::find_unreported_errors(survey, profile));
    }
  }
  report.sort();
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
