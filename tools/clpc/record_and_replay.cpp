#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "base/files.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"
#include "tools/clpc/commands.hpp"
#include "tools/clpc/under_layer.hpp"
#include "tools/recordings/each_program.hpp"

namespace clpc::tools {
namespace {

namespace fs = std::filesystem;
using recordings::counted;

void require_application(const Arguments& arguments) {
  if (arguments.running.application.empty()) {
    throw base::setup_failure("no command to run; give it after --");
  }
}

/// Each once, however many processes met it.
std::set<std::string> reasons_in(const std::vector<layer::Event>& events) {
  std::set<std::string> reasons;
  for (const layer::Event& event : events) {
    reasons.insert(event.detail);
  }
  return reasons;
}

std::string report_text(const LayerRun& run) {
  nlohmann::ordered_json report{{"served", run.of_kind("served").size()},
                                {"missed", run.of_kind("missed").size()},
                                {"misses", nlohmann::json::array()},
                                {"images", nlohmann::json::object()},
                                {"layer_started", !run.events.empty()}};
  for (const layer::Event& miss : run.of_kind("missed")) {
    report["misses"].push_back({{"key", miss.key}, {"reason", miss.detail}});
  }
  for (const layer::Event& hit : run.of_kind("served")) {
    report["images"][hit.detail] = report["images"].value(hit.detail, 0) + 1;
  }
  return report.dump(2) + "\n";
}

}  // namespace

int record(const Arguments& arguments, std::ostream& log) {
  require_application(arguments);
  const std::string& folder = arguments.inputs[0];
  std::error_code error;
  if (fs::create_directories(folder, error); error) {
    throw base::setup_failure("cannot create the folder '" + folder + "': " + error.message());
  }
  process::check_writable(fs::path{folder} / "a program");
  setenv(layer::variable::record, fs::absolute(folder).c_str(), 1);
  const LayerRun run = run_under_layer(arguments, log);

  for (const std::string& reason : reasons_in(run.of_kind("not recorded"))) {
    base::warn(log, "a program was not recorded: " + reason);
  }
  std::set<std::string> keys;
  for (const layer::Event& event : run.of_kind("recorded")) {
    keys.insert(event.key);
  }
  log << "clpc: recorded " << counted(keys.size(), "program") << " in '" << folder << "'\n";
  if (const std::size_t count = run.of_kind("from a binary").size(); count != 0) {
    log << "clpc: note: " << counted(count, "program")
        << " came from binaries. If the application has a cache of its own, empty that and record "
           "again\n";
  }
  return run.status;
}

int replay(const Arguments& arguments, std::ostream& log) {
  require_application(arguments);
  const std::string folder = fs::absolute(arguments.inputs[0]);
  if (!fs::is_directory(folder)) {
    throw base::setup_failure("the recording '" + arguments.inputs[0] + "' is not a folder");
  }
  if (!arguments.output.empty()) {
    process::check_writable(arguments.output);
  }
  // The variable is a list, so a colon in the path has to hide behind a link.
  const process::ScratchFolder scratch;
  fs::create_directory_symlink(folder, scratch / "recording");
  setenv(layer::variable::replay,
         (base::contains(folder, ":") ? scratch / "recording" : folder).c_str(), 1);
  setenv(layer::variable::strict, arguments.running.strict ? "1" : "0", 1);
  const LayerRun run = run_under_layer(arguments, log);

  const std::vector<layer::Event> misses = run.of_kind("missed");
  if (!arguments.output.empty()) {
    base::write_file(arguments.output, report_text(run));
  } else if (!misses.empty() && !arguments.running.strict) {
    log << "clpc: note: the driver had to compile " << counted(misses.size(), "program") << ":\n";
    for (const std::string& reason : reasons_in(misses)) {
      log << "  " << reason << '\n';
    }
  }
  return run.status;
}

}  // namespace clpc::tools
