#include "layer/sanitizing/reports.hpp"

#include <mutex>
#include <set>

#include "base/packing.hpp"

namespace clpc::layer::sanitizing {

bool is_checked(Fault fault) {
  return settings().sanitizer.checks.has(fault);
}

void report_fault(const sanitizer::Observation& observation) {
  if (is_checked(observation.fault) && !observation.place.ignored.has(observation.fault)) {
    Event event{EventKind::fault, "", observation.message, {observation.kernel}};
    event.observation = base::pack(observation);
    report(event);
  }
}

void report_gap(const std::string& kernel, const std::string& gap) {
  static std::mutex& mutex = *new std::mutex;
  static auto& reported = *new std::set<std::pair<std::string, std::string>>;
  const std::lock_guard lock{mutex};
  if (reported.emplace(kernel, gap).second) {
    report({EventKind::not_checked, "", gap, {kernel}});
  }
}

}  // namespace clpc::layer::sanitizing
