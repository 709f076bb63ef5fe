#include "base/paths.hpp"
#include "base/process/scratch.hpp"
#include "base/process/start.hpp"
#include "base/this_process.hpp"
#include "tools/application/commands.hpp"
#include "tools/application/poses.hpp"
#include "tools/application/under_layer.hpp"
#include "tools/recordings/each_program.hpp"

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

int record_once(const RunOptions& options, std::ostream& log) {
  const std::string& folder = options.folder;
  const LayerRun run = run_under_layer(options, log);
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

int record(const RunOptions& options, std::ostream& log) {
  require_application(options);
  const std::vector<devices::Description> poses = find_poses(options.poses);
  const std::string folder = recording::FolderWriter{options.folder}.folder();
  process::check_writable(base::path_under(folder, "a program"));
  base::set_environment(layer::variable::record, base::absolute_path(folder));
  base::set_environment(layer::variable::umask, std::to_string(process::file_mode_mask()));
  return run_as_each(poses, log, [&] { return record_once(options, log); });
}

}  // namespace clpc::tools
