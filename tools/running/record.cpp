#include <sys/stat.h>

#include "base/process/scratch.hpp"
#include "tools/recordings/each_program.hpp"
#include "tools/running/commands.hpp"
#include "tools/running/poses.hpp"
#include "tools/running/under_layer.hpp"

namespace clpc::tools {
namespace {

using recordings::counted;

void summarise(const LayerRun& run, const std::string& folder, std::ostream& log) {
  for (const std::string& reason : run.details_of(EventKind::not_recorded)) {
    base::warn(log, "a program was not recorded: " + reason);
  }
  for (const std::string& warning : run.details_of(EventKind::warning)) {
    base::warn(log, warning);
  }
  if (const std::set<std::string> kernels = run.details_of(EventKind::not_run); !kernels.empty()) {
    base::warn(log, "launches of " + counted(kernels.size(), "kernel") +
                        " did not run on this machine's driver, so the application's results are "
                        "wrong, and it may have stopped early:");
    for (const std::string& kernel : kernels) {
      log << "  " << kernel << '\n';
    }
  }
  std::set<std::string> keys;
  for (const Event& event : run.of_kind(EventKind::recorded)) {
    keys.insert(event.key);
  }
  log << "clpc: recorded " << counted(keys.size(), "program") << " in '" << folder << "'\n";
  if (const std::size_t count = run.of_kind(EventKind::from_binary).size(); count != 0) {
    log << "clpc: note: " << counted(count, "program")
        << " came from binaries. If the application has a cache of its own, empty that and record "
           "again\n";
  }
}

int record_once(const Arguments& arguments, std::ostream& log) {
  const std::string& folder = arguments.inputs[0];
  const LayerRun run = run_under_layer(arguments, log);
  std::set<std::string> losses = run.details_of(EventKind::not_written);
  try {
    gather_ranges(recording::FolderWriter{folder});
  } catch (const Error& error) {
    losses.insert(error.what());
  }
  summarise(run, folder, log);
  for (const std::string& loss : losses) {
    log << "clpc: error: the recording is not complete: " << loss << '\n';
  }
  return run.status != 0 || losses.empty() ? run.status : static_cast<int>(base::Status::bad_setup);
}

}  // namespace

int record(const Arguments& arguments, std::ostream& log) {
  require_application(arguments);
  const std::vector<devices::Description> poses = find_poses(arguments.running.poses);
  const std::filesystem::path folder = recording::FolderWriter{arguments.inputs[0]}.folder();
  process::check_writable(folder / "a program");
  setenv(layer::variable::record, absolute(folder).c_str(), 1);
  const mode_t mask = umask(0);
  umask(mask);
  setenv(layer::variable::umask, std::to_string(mask).c_str(), 1);
  return run_as_each(poses, log, [&] { return record_once(arguments, log); });
}

}  // namespace clpc::tools
