#include <cmath>
#include "base/files.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"
#include "devices/json/device_json.hpp"
#include "tools/application/commands.hpp"
#include "tools/application/under_layer.hpp"
#include "tools/application/verdicts.hpp"
#include "tools/recordings/each_program.hpp"

namespace clpc::tools {
namespace {

using devices::Json;
using recordings::counted;

constexpr std::size_t most_shown = 10;

/// What the build took when it was recorded on that device, less what loading it took now. Null if
/// the folder does not tell.
Json seconds_saved(const Event& hit, const std::string& folder) try {
  for (const recording::RecordedDevice& device :
       recording::read_recorded({folder, hit.key}).devices) {
    if (device.description.name == hit.device && !device.is_posed &&
        device.build_milliseconds != 0) {
      return (static_cast<double>(device.build_milliseconds) -
              std::round(static_cast<double>(hit.microseconds) / 1000)) /
             1000;
    }
  }
  return nullptr;
} catch (const Error&) {
  return nullptr;
}

Json report_of(const LayerRun& run, const std::string& folder) {
  Json misses = Json::array();
  for (const Event& miss : run.of_kind(EventKind::missed)) {
    misses.push_back({{"key", miss.key}, {"reason", miss.detail}, {"kernels", miss.kernels}});
    if (!miss.nearest.empty()) {
      misses.back().update({{"nearest", miss.nearest}, {"difference", miss.difference}});
    }
  }
  Json images = Json::object();
  Json hits = Json::array();
  double total = 0;
  for (const Event& hit : run.of_kind(EventKind::served)) {
    const Json saved = hit.folder.empty() ? Json{} : seconds_saved(hit, folder);
    images[hit.detail] = images.value(hit.detail, 0) + 1;
    total += saved.is_null() ? 0 : saved.get<double>();
    hits.push_back({{"key", hit.key},
                    {"kernels", hit.kernels},
                    {"image", hit.detail},
                    {"from", hit.detail == "cache" ? "cache" : "recording"},
                    {"seconds_saved", saved}});
  }
  return {{"served", hits.size()},
          {"missed", misses.size()},
          {"misses", misses},
          {"hits", hits},
          {"images", images},
          {"seconds_saved", total},
          {"unprepared_launches", run.details_of(EventKind::unprepared_launch)},
          {"layer_started", !run.events.empty()}};
}

void list(const std::set<std::string>& lines, std::ostream& log) {
  std::size_t shown = 0;
  for (auto line = lines.begin(); line != lines.end() && shown < most_shown; ++line, ++shown) {
    log << "  " << *line << '\n';
  }
  if (shown < lines.size()) {
    log << "  and " << lines.size() - shown << " more; see --report\n";
  }
}

std::set<std::string> descriptions_of(const std::vector<Event>& misses) {
  std::set<std::string> lines;
  for (const Event& miss : misses) {
    lines.insert((miss.kernels.empty() ? "" : recordings::kernels_text(miss.kernels) + ": ") +
                 miss.detail +
                 (miss.nearest.empty()
                      ? ""
                      : "\n    the nearest is " + miss.nearest + ", but " + miss.difference));
  }
  return lines;
}

void summarise(const LayerRun& run, const RunOptions& options, std::ostream& log) {
  const bool is_strict = options.strict;
  const bool is_wanted = is_strict || (options.report.empty() && !options.folder.empty());
  const std::vector<Event> misses = run.of_kind(EventKind::missed);
  if (!misses.empty() && is_wanted) {
    log << (is_strict ? "clpc: error: the recording could not serve "
                      : "clpc: note: the driver had to compile ")
        << counted(misses.size(), "program") << ":\n";
    list(descriptions_of(misses), log);
  }
  if (const auto launches = run.details_of(EventKind::unprepared_launch);
      !launches.empty() && is_wanted) {
    log << "clpc: " << (is_strict ? "warning" : "note") << ": PoCL may have compiled for "
        << counted(launches.size(), "range")
        << " that it was not precompiled for, on this number of cores:\n";
    list(launches, log);
  }
  if (is_strict && !run.events.empty() && misses.empty() &&
      run.of_kind(EventKind::served).empty()) {
    base::warn(log,
               "nothing was built from source or SPIR-V, so the recording was not put to the test");
  }
}

}  // namespace

int replay(const RunOptions& options, std::ostream& log) {
  require_application(options);
  const std::string& folder = options.folder;
  if (!options.folder.empty()) {
    require_recording(folder);
  } else if (options.strict) {
    throw base::setup_failure("--strict needs a recording, since it never uses the cache");
  }
  if (!options.report.empty()) {
    process::check_writable(options.report);
  }
  base::set_environment(layer::variable::strict, options.strict ? "1" : "0");
  if (options.verifies) {
    base::set_environment(layer::variable::verify, std::to_string(options.tolerance));
  }
  const LayerRun run = run_under_layer(options, log, folder);

  summarise(run, options, log);
  const std::vector<Verdict> verdicts = verdicts_of(run);
  if (options.verifies) {
    print_verdicts(verdicts, log);
  }
  if (!options.report.empty()) {
    Json report = report_of(run, folder);
    if (options.verifies) {
      report["kernels"] = verdicts_json(verdicts);
    }
    base::write_file(options.report, devices::json_text(report) + "\n");
  }
  const bool has_missed = run.events.empty() || !run.of_kind(EventKind::missed).empty();
  const bool has_differed = !run.of_kind(EventKind::different).empty();
  return (options.strict && has_missed) || has_differed ? 1 : run.status;
}

}  // namespace clpc::tools
