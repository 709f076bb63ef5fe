#include <unistd.h>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "devices/tools/device_tool.hpp"
#include "recording/files/images.hpp"
#include "tools/application/under_layer.hpp"
#include "tools/recordings/each_program.hpp"
#include "tools/running/commands.hpp"

#include <filesystem>

namespace clpc::tools {
namespace {

namespace fs = std::filesystem;
using recording::Location;

constexpr const char* run_script = R"sh(#!/bin/sh
# Usage: run COMMAND...
# Runs an OpenCL program with the precompiled kernels beside this script. Made by 'clpc ship'.
if [ $# -eq 0 ]; then
  echo "usage: $0 COMMAND..." >&2
  exit 2
fi
here=$(dirname "$(readlink -f "$0")")
case $here in
  # The variables below are lists, so such a path needs another name.
  *[:\ \;]*) exec 9<"$here" && here=/proc/$$/fd/9 ;;
esac
export CLPC_REPLAY="$here/kernels${CLPC_REPLAY:+:$CLPC_REPLAY}"

loader=$(LD_PRELOAD=libOpenCL.so.1 ldd /bin/sh 2>/dev/null | sed -n 's/.*libOpenCL.so.1 => \(.*\) (0x.*/\1/p')
if [ -n "$loader" ] && ! grep -qF OPENCL_LAYERS "$loader"; then
  # This loader has no layers, so the layer takes its place.
  export CLPC_LAYER_LOADER="$loader"
  export LD_PRELOAD="$here/lib/stand-in/libOpenCL.so${LD_PRELOAD:+:$LD_PRELOAD}"
  export LD_LIBRARY_PATH="$here/lib/stand-in${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
else
  export OPENCL_LAYERS="$here/lib/libclpc-layer.so${OPENCL_LAYERS:+:$OPENCL_LAYERS}"
fi
exec "$@"
)sh";

constexpr const char* warm_script = R"sh(#!/bin/sh
# Usage: warm FOLDER
# Compiles into FOLDER what the kernels beside this script lack for this machine's devices. Name
# FOLDER in CLPC_REPLAY for 'run' to use it. Made by 'clpc ship'.
here=$(dirname "$(readlink -f "$0")")
exec "$here/lib/clpc-device" add "$here/kernels" --out-dir "${1:?usage: warm FOLDER}"
)sh";

constexpr const char* windows_run_script =
    "@rem Usage: run COMMAND...\r\n"
    "@rem Runs an OpenCL program with the precompiled kernels beside this script.\r\n"
    "@rem Made by 'clpc ship'.\r\n"
    "@\"%~dp0lib\\clpc-device.exe\" run \"%~dp0.\" -- %*\r\n";

constexpr const char* windows_warm_script =
    "@rem Compiles what the kernels beside this script lack for this machine's devices, and\r\n"
    "@rem adds it to them. Made by 'clpc ship'.\r\n"
    "@\"%~dp0lib\\clpc-device.exe\" add \"%~dp0clpc-kernels\" %*\r\n";

void write_script(const fs::path& path, const char* text) {
  base::write_file(path, text);
  const auto readers = static_cast<unsigned>(fs::status(path).permissions()) & 0444;
  fs::permissions(path, fs::perms{readers >> 2}, fs::perm_options::add);
}

/// Only what `ship` made is ever replaced.
void require_room(const fs::path& output) {
  const bool is_shipped =
      (fs::is_regular_file(output / "run") && fs::exists(output / "lib/libclpc-layer.so")) ||
      (fs::is_regular_file(output / "run.cmd") && fs::exists(output / "lib/clpc-device.exe"));
  if (!fs::exists(output) || (fs::is_directory(output) && fs::is_empty(output))) {
    return;
  }
  for (const fs::directory_entry& entry :
       is_shipped ? fs::directory_iterator{output} : fs::directory_iterator{}) {
    if (const std::string name = entry.path().filename();
        !base::has_word("run warm lib kernels run.cmd warm.cmd OpenCL.dll clpc-kernels", name)) {
      throw base::setup_failure("cannot replace '" + output.string() + "': it has '" + name + "'");
    }
  }
  if (!is_shipped) {
    throw base::setup_failure("cannot write '" + output.string() +
                              "': it exists, and 'clpc ship' did not make it");
  }
}

/// Gives the number of programs that have a bundle.
std::size_t copy_kernels(const Arguments& arguments, const fs::path& folder, std::ostream& log) {
  const std::string& recording = arguments.inputs[0];
  fs::create_directories(folder);
  for (const Location& program : recording::programs_in(recording)) {
    const recording::Recorded recorded = read_recorded(program);
    if (arguments.recordings.with_source) {
      add_recorded(recording::FolderWriter{folder}, recorded);
    } else if (!program.has(".clpb")) {
      base::warn(log, program.key + " (" + recordings::kernels_text(recorded.kernel_names()) +
                          ") is not precompiled, so it is left out");
    }
  }
  const std::vector<Location> bundles = recording::programs_in(recording, ".clpb");
  for (const Location& program : bundles) {
    const recording::Precompiled images = read_precompiled(program);
    if (!images.damage.empty()) {
      throw base::setup_failure(images.damage);
    }
    add_images({folder, program.key}, images, images.format);
  }
  if (bundles.empty() && (!arguments.recordings.with_source || fs::is_empty(folder))) {
    throw base::setup_failure("'" + recording +
                              "' has no precompiled program; 'clpc precompile' makes them");
  }
  return bundles.size();
}

std::size_t fill_for_windows(const fs::path& folder, const Arguments& arguments,
                             std::ostream& log) {
  const fs::path release = arguments.recordings.windows_release;
  fs::create_directories(folder / "lib");
  for (const auto& [from, to] : {std::pair{"lib/clpc/stand-in/OpenCL.dll", "OpenCL.dll"},
                                 std::pair{"bin/clpc-device.exe", "lib/clpc-device.exe"}}) {
    if (!fs::is_regular_file(release / from)) {
      throw base::setup_failure("'" + release.string() +
                                "' is not clpc's release for Windows: it lacks " + from);
    }
    fs::copy_file(release / from, folder / to);
  }
  base::write_file(folder / "run.cmd", windows_run_script);
  if (arguments.recordings.with_source) {
    base::write_file(folder / "warm.cmd", windows_warm_script);
  }
  return copy_kernels(arguments, folder / layer::shipped_folder, log);
}

std::size_t fill_for_linux(const fs::path& folder, const Arguments& arguments, std::ostream& log) {
  const std::size_t count = copy_kernels(arguments, folder / "kernels", log);
  fs::create_directories(folder / "lib/stand-in");
  base::write_file(folder / "lib/libclpc-layer.so", base::read_file(layer_path()));
  base::write_file(folder / "lib/stand-in/libOpenCL.so", base::read_file(stand_in_path()));
  write_script(folder / "run", run_script);
  if (arguments.recordings.with_source) {
    fs::copy_file(devices::device_tool_path(), folder / "lib/clpc-device");
    write_script(folder / "warm", warm_script);
  }
  return count;
}

}  // namespace

void ship(const Arguments& arguments, std::ostream& log) {
  require_recording(arguments.inputs[0]);
  const fs::path output = (fs::weakly_canonical(fs::absolute(arguments.output)) / "").parent_path();
  require_room(output);
  // An earlier folder stays whole until the new one is.
  const fs::path staged = output.string() + ".clpc-" + std::to_string(getpid());
  std::size_t count = 0;
  try {
    count = (arguments.recordings.windows_release.empty() ? fill_for_linux : fill_for_windows)(
        staged, arguments, log);
  } catch (const std::exception&) {
    std::error_code ignored;
    fs::remove_all(staged, ignored);
    throw;
  }
  fs::remove_all(output);
  fs::rename(staged, output);
  log << "clpc: shipped " << recordings::counted(count, "program")
      << "; start the application with '" << (fs::path{arguments.output} / "run").string()
      << " COMMAND...'\n";
}

}  // namespace clpc::tools
