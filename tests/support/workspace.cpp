#include "support/workspace.hpp"

#include <algorithm>
#include <filesystem>

#include "base/process/child.hpp"
#include "base/this_process.hpp"

namespace clpc::test {

namespace fs = std::filesystem;

std::ostream& operator<<(std::ostream& stream, const Run& run) {
  return stream << "exit status " << run.status << "\n" << run.out << run.err;
}

std::string built(const std::string& path) {
  // For test programs that were copied to a machine with a GPU.
  const std::string moved = base::environment("CLPC_TEST_BUILD_FOLDER");
  return (moved.empty() ? CLPC_BUILD_FOLDER : moved) + "/" + path;
}

std::string checked_in(const std::string& path) {
  return CLPC_SOURCE_FOLDER "/" + path;
}

void Workspace::write(const std::string& name, const std::string& content) const {
  fs::create_directories(fs::path{path(name)}.parent_path());
  base::write_file(path(name), content);
}

std::string Workspace::read(const std::string& name) const {
  return base::read_file(path(name));
}

Words Workspace::files() const {
  Words names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator{folder_.path()}) {
    if (!entry.is_directory()) {
      names.push_back(entry.path().lexically_relative(folder_.path()));
    }
  }
  std::sort(names.begin(), names.end());
  return names;
}

Run Workspace::run(const Words& command, const Variables& variables) const {
  const process::ScratchFolder capture;
  Words whole{
      "sh", "-c",          R"(out=$1; shift; exec "$@" >"$out")", "sh", capture / "out", "env",
      "-C", folder_.path()};
  for (const auto& [name, value] : variables) {
    whole.push_back(name + "=" + value);
  }
  whole.insert(whole.end(), command.begin(), command.end());
  const process::Outcome outcome = process::run_program(whole, std::chrono::seconds{600});
  return {outcome.accident.empty() ? outcome.exit_code : -1, base::read_file(capture / "out"),
          outcome.output + outcome.accident};
}

Run Workspace::clpc(Words arguments, const Variables& variables) const {
  const std::string chosen = base::environment("CLPC_TEST_COMPILER");
  arguments.insert(arguments.begin(), chosen.empty() ? built("bin/clpc") : chosen);
  return run(arguments, variables);
}

Run Workspace::clpc_device(Words arguments, const Variables& variables) const {
  arguments.insert(arguments.begin(), built("bin/clpc-device"));
  return run(arguments, variables);
}

}  // namespace clpc::test
