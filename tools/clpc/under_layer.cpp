#include "tools/clpc/under_layer.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <filesystem>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/process/foreground.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"

namespace clpc::tools {
namespace {

namespace fs = std::filesystem;

fs::path layer_path() {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  for (const fs::path& path : {folder / CLPC_LAYER_FROM_BINDIR, folder / "libclpc-layer.so"}) {
    if (fs::exists(path)) {
      return fs::canonical(path);
    }
  }
  throw base::setup_failure("the layer is missing: '" + (folder / CLPC_LAYER_FROM_BINDIR).string() +
                            "'");
}

/// The one that the application would get; empty if there is none. Opening it starts no driver.
std::string loader_path() {
  link_map* facts = nullptr;
  void* loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
  return loader != nullptr && dlinfo(loader, RTLD_DI_LINKMAP, static_cast<void*>(&facts)) == 0
             ? fs::absolute(facts->l_name)
             : "";
}

void put_first(const char* variable, const std::string& value) {
  std::vector<std::string> values = base::split(base::environment(variable), ":");
  std::erase(values, value);
  values.insert(values.begin(), value);
  setenv(variable, base::join(values, ":").c_str(), 1);
}

/// To stand in for the loader, it gets links in `folder`.
void install_layer(const process::ScratchFolder& folder, bool must_stand_in) {
  const fs::path layer = layer_path();
  const std::string loader = loader_path();
  if (!loader.empty() && fs::equivalent(loader, layer)) {
    return;  // An outer clpc has put it there.
  }
  // No call tells whether a loader has layers, but one that does reads this variable.
  if (!loader.empty() && (must_stand_in || base::contains(layer.string(), ":") ||
                          !base::contains(base::read_file(loader), "OPENCL_LAYERS"))) {
    for (const char* name : {"libOpenCL.so", "libOpenCL.so.1"}) {
      fs::create_symlink(layer, folder / name);
    }
    setenv(layer::variable::loader, loader.c_str(), 1);
    put_first("LD_LIBRARY_PATH", folder.path());
  } else {
    // First, since ocl-icd leaves child processes only the first of the list.
    put_first("OPENCL_LAYERS", layer);
  }
}

}  // namespace

std::vector<layer::Event> LayerRun::of_kind(const std::string& kind) const {
  std::vector<layer::Event> found;
  std::ranges::copy_if(events, std::back_inserter(found),
                       [&](const layer::Event& event) { return event.kind == kind; });
  return found;
}

LayerRun run_under_layer(const Arguments& arguments, std::ostream& log) {
  const process::ScratchFolder scratch;
  install_layer(scratch, arguments.running.stand_in);
  base::write_file(scratch / "events", "");
  setenv(layer::variable::events, (scratch / "events").c_str(), 1);
  LayerRun run{process::run_in_foreground(arguments.running.application), {}};
  run.events = layer::read_events(base::read_file(scratch / "events"));
  if (run.events.empty()) {
    base::warn(
        log,
        "the layer never started. Either '" + arguments.running.application[0] +
            "' made no OpenCL call, or its own libOpenCL.so.1 ignores layers; then try --stand-in");
  }
  return run;
}

}  // namespace clpc::tools
