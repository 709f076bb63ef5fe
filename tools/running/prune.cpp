#include <algorithm>

#include "base/this_process.hpp"
#include "recording/files/images.hpp"
#include "tools/application/poses.hpp"
#include "tools/application/under_layer.hpp"
#include "tools/recordings/each_program.hpp"
#include "tools/running/commands.hpp"

namespace clpc::tools {
namespace {

using recordings::counted;

struct Use {
  std::set<std::string> keys;
  /// The names of the devices that anything was built for.
  std::set<std::string> devices;
};

/// Throws unless the run shows all that the application builds.
void add_use(const LayerRun& run, Use& use) {
  const std::size_t builds =
      run.of_kind(EventKind::served).size() + run.of_kind(EventKind::missed).size();
  const std::string doubt =
      builds == 0 ? "the command built no program"
      : !run.of_kind(EventKind::from_binary).empty()
          ? "some programs came from binaries; empty the application's own cache"
          : "";
  if (!doubt.empty()) {
    throw base::setup_failure("nothing was dropped, since " + doubt);
  }
  for (const Event& event : run.events) {
    use.keys.insert({event.key, event.key_in_format_1});
    use.devices.insert(event.device);
  }
}

}  // namespace

int prune(const RunOptions& options, std::ostream& log) {
  require_application(options);
  const std::string& folder = options.folder;
  const std::vector<recording::Location> programs = recordings::require_programs(folder);
  std::ranges::for_each(programs, recording::read_recorded);
  // A hit in the cache would not tell a program's key in format 1.
  base::set_environment("CLPC_CACHE_DIR", "");
  base::set_environment(layer::variable::strict, "0");
  Use use;
  const int status = run_as_each(find_poses(options.poses), log, [&] {
    const LayerRun run = run_under_layer(options, log, folder);
    if (run.status == 0) {
      add_use(run, use);
    }
    return run.status;
  });
  if (status != 0) {
    log << "clpc: error: nothing was dropped, since the command failed\n";
    return status;
  }

  std::set<std::string> unused;
  std::size_t elsewhere = 0;
  for (const recording::Location& program : programs) {
    const recording::Recorded recorded = read_recorded(program);
    const bool was_tried = std::ranges::all_of(recorded.devices, [&](const auto& device) {
      return use.devices.contains(device.description.name);
    });
    if (!use.keys.contains(program.key) && was_tried) {
      unused.insert(program.key);
      log << "dropped " << program.key << ": " << recordings::kernels_text(recorded.kernel_names())
          << '\n';
    }
    elsewhere += !use.keys.contains(program.key) && !was_tried ? 1 : 0;
  }
  const recording::FolderWriter writer{folder};
  remove_programs(writer, unused);
  tidy_unit_lists(writer);
  log << "clpc: dropped " << counted(unused.size(), "program") << ", and kept "
      << programs.size() - unused.size() << '\n';
  if (elsewhere != 0) {
    log << "clpc: note: " << counted(elsewhere, "program")
        << " stayed for other devices than this run had; name those with --as\n";
  }
  return 0;
}

}  // namespace clpc::tools
