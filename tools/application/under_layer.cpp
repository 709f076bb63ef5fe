#include "tools/application/under_layer.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/library.hpp"
#include "base/paths.hpp"
#include "base/process/foreground.hpp"
#include "base/process/inheritance.hpp"
#include "base/process/installed.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"
#include "recording/files/folder.hpp"

namespace clpc::tools {
namespace {

/// In the folder of libraries, or else beside this program.
std::string find_installed(const std::string& name) {
  const std::string folder = base::parent_of(process::own_path());
  const std::string usual = folder + "/" CLPC_LIBDIR_FROM_BINDIR "/" + name;
  for (const std::string& path : {usual, base::path_under(folder, name)}) {
    if (base::exists(path)) {
      return base::path_text(std::filesystem::canonical(base::native_path(path)));
    }
  }
  throw base::setup_failure("the layer is missing: '" + usual + "'");
}

struct Loader {
  /// Empty if there is none.
  std::string path;
  bool is_stand_in = false;
};

/// The one that the application would get. Opening it starts no driver.
Loader find_loader() {
  std::string reason;
  void* loader = base::open_library(base::system::opencl_libraries[0], reason);
  if (loader == nullptr) {
    return {};
  }
  return {base::absolute_path(base::library_with(base::find_symbol(loader, "clGetPlatformIDs"))),
          base::find_symbol(loader, "clInitLayer") != nullptr};
}

/// No call tells whether a loader has layers, but one that does reads this variable.
bool takes_layers(const Loader& loader) {
  return base::system::heeds_layer_variable &&
         base::contains(base::read_file(loader.path), "OPENCL_LAYERS");
}

void install_layer(process::Inheritance& inherited, const RunOptions& options) {
  const Loader loader = find_loader();
  if (loader.is_stand_in) {
    return;  // An outer clpc has put it there.
  }
  if (loader.path.empty() || (!options.stand_in && takes_layers(loader))) {
    // First, since ocl-icd leaves child processes only the first of the list.
    inherited.put_first("OPENCL_LAYERS", layer_path());
  } else {
    base::set_environment(layer::variable::loader, loader.path);
    inherited.prefer_library(stand_in_path(), options.application[0]);
  }
}

}  // namespace

std::vector<Event> LayerRun::of_kind(EventKind kind) const {
  std::vector<Event> found;
  std::ranges::copy_if(events, std::back_inserter(found),
                       [&](const Event& event) { return event.kind == kind; });
  return found;
}

std::set<std::string> LayerRun::details_of(EventKind kind) const {
  std::set<std::string> details;
  for (const Event& event : of_kind(kind)) {
    details.insert(event.detail);
  }
  return details;
}

std::string layer_path() {
  return find_installed(CLPC_LAYER_FILE);
}

std::string stand_in_path() {
  return find_installed("clpc/stand-in/" CLPC_STAND_IN_FILE);
}

void require_application(const RunOptions& options) {
  if (options.application.empty()) {
    throw base::setup_failure("no command to run; give it after --");
  }
}

void require_recording(const std::string& folder) {
  if (!base::is_folder(folder)) {
    throw base::setup_failure("the recording '" + folder + "' is not a folder");
  }
  bool has_others = false;
  for (const std::string& name : base::names_in(folder)) {
    if (recording::is_key(name.substr(0, name.find('.')))) {
      return;
    }
    has_others |= !name.starts_with('.') && name != "files";
  }
  if (has_others) {
    throw base::setup_failure("the folder '" + folder +
                              "' is no recording: it has files, but no recorded program");
  }
}

LayerRun run_under_layer(const RunOptions& options, std::ostream& log,
                         const std::optional<std::string>& replayed) {
  process::Inheritance inherited;
  install_layer(inherited, options);
  if (replayed) {
    // The separator keeps the list from being empty.
    base::set_environment(layer::variable::replay,
                          replayed->empty() ? base::system::list_separator
                                            : inherited.listable(base::absolute_path(*replayed)));
  }
  const auto events = process::SharedFile::in_memory("");
  base::set_environment(layer::variable::events, events.path());
  LayerRun run{process::run_in_foreground(options.application), {}};
  run.events = layer::read_events(base::read_file(events.path()));
  if (run.events.empty()) {
    const std::string library = base::system::opencl_libraries[0];
    base::warn(log, "the layer never started. Either '" + options.application[0] +
                        "' made no OpenCL call, or its own " + library +
                        (base::system::heeds_layer_variable
                             ? " ignores layers; then try --stand-in"
                             : " is beside it; then put clpc's in its place"));
  }
  return run;
}

}  // namespace clpc::tools
