#include "tools/running/under_layer.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <memory>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/process/foreground.hpp"
#include "base/process/shared_file.hpp"
#include "base/text.hpp"
#include "recording/files/folder.hpp"

namespace clpc::tools {
namespace {

namespace fs = std::filesystem;
using process::SharedFile;

/// In the folder of libraries, or else beside clpc.
fs::path find_installed(const std::string& name) {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  for (const fs::path& path : {folder / CLPC_LIBDIR_FROM_BINDIR / name, folder / name}) {
    if (fs::exists(path)) {
      return fs::canonical(path);
    }
  }
  throw base::setup_failure("the layer is missing: '" +
                            (folder / CLPC_LIBDIR_FROM_BINDIR / name).string() + "'");
}

struct Loader {
  /// Empty if there is none.
  std::string path;
  bool is_stand_in = false;
};

/// The one that the application would get. Opening it starts no driver.
Loader find_loader() {
  link_map* facts = nullptr;
  void* loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
  if (loader == nullptr || dlinfo(loader, RTLD_DI_LINKMAP, static_cast<void*>(&facts)) != 0) {
    return {};
  }
  return {fs::absolute(facts->l_name), dlsym(loader, "clInitLayer") != nullptr};
}

/// Sets variables that are lists of paths, for as long as it lives.
class PathLists {
 public:
  PathLists() = default;
  PathLists(const PathLists&) = delete;
  PathLists& operator=(const PathLists&) = delete;
  ~PathLists() {
    for (const auto& [variable, value] : earlier_) {
      value.empty() ? unsetenv(variable) : setenv(variable, value.c_str(), 1);
    }
  }

  /// A path that has a separator in it gets another name.
  std::string listable(const std::string& path) {
    if (path.find_first_of(": ;") == std::string::npos) {
      return path;
    }
    return aliases_.emplace_back(new SharedFile{SharedFile::alias_of(path)})->path();
  }

  void put_first(const char* variable, const std::string& path) {
    const std::string earlier = earlier_.emplace_back(variable, base::environment(variable)).second;
    std::vector<std::string> values = base::split(earlier, ":");
    std::erase(values, path);
    values.insert(values.begin(), listable(path));
    setenv(variable, base::join(values, ":").c_str(), 1);
  }

 private:
  std::vector<std::pair<const char*, std::string>> earlier_;
  std::vector<std::unique_ptr<SharedFile>> aliases_;
};

void install_layer(PathLists& lists, bool must_stand_in) {
  const Loader loader = find_loader();
  if (loader.is_stand_in) {
    return;  // An outer clpc has put it there.
  }
  // No call tells whether a loader has layers, but one that does reads this variable.
  if (loader.path.empty() ||
      (!must_stand_in && base::contains(base::read_file(loader.path), "OPENCL_LAYERS"))) {
    // First, since ocl-icd leaves child processes only the first of the list.
    lists.put_first("OPENCL_LAYERS", layer_path());
    return;
  }
  setenv(layer::variable::loader, loader.path.c_str(), 1);
  lists.put_first("LD_PRELOAD", stand_in_path());
  // For a program that opens "libOpenCL.so".
  lists.put_first("LD_LIBRARY_PATH", stand_in_path().parent_path());
  // Or a program with that sanitizer would refuse to start behind a preloaded library.
  lists.put_first("ASAN_OPTIONS", "verify_asan_link_order=0");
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

fs::path layer_path() {
  return find_installed("libclpc-layer.so");
}

fs::path stand_in_path() {
  return find_installed("clpc/stand-in/libOpenCL.so");
}

void require_application(const Arguments& arguments) {
  if (arguments.running.application.empty()) {
    throw base::setup_failure("no command to run; give it after --");
  }
}

void require_recording(const std::string& folder) {
  if (!fs::is_directory(folder)) {
    throw base::setup_failure("the recording '" + folder + "' is not a folder");
  }
  bool has_others = false;
  for (const fs::directory_entry& entry : fs::directory_iterator{folder}) {
    const std::string name = entry.path().filename();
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

LayerRun run_under_layer(const Arguments& arguments, std::ostream& log,
                         const std::optional<std::string>& replayed) {
  PathLists lists;
  install_layer(lists, arguments.running.stand_in);
  if (replayed) {
    // The colon keeps the list from being empty.
    const std::string folder = replayed->empty() ? ":" : lists.listable(fs::absolute(*replayed));
    setenv(layer::variable::replay, folder.c_str(), 1);
  }
  const SharedFile events = SharedFile::in_memory("");
  setenv(layer::variable::events, events.path().c_str(), 1);
  LayerRun run{process::run_in_foreground(arguments.running.application), {}};
  run.events = layer::read_events(base::read_file(events.path()));
  if (run.events.empty()) {
    base::warn(
        log,
        "the layer never started. Either '" + arguments.running.application[0] +
            "' made no OpenCL call, or its own libOpenCL.so.1 ignores layers; then try --stand-in");
  }
  return run;
}

}  // namespace clpc::tools
