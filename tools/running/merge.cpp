#include "base/failure.hpp"
#include "recording/files/images.hpp"
#include "tools/application/under_layer.hpp"
#include "tools/recordings/each_program.hpp"
#include "tools/running/commands.hpp"

#include <filesystem>

namespace clpc::tools {
namespace {

using recording::Location;

recording::Precompiled read_whole_bundle(const Location& program) {
  recording::Precompiled precompiled = read_precompiled(program);
  return precompiled.damage.empty() ? precompiled : throw base::setup_failure(precompiled.damage);
}

/// So that bad input changes nothing.
void read_everything(const std::string& folder) {
  require_recording(folder);
  for (const Location& program : recording::programs_in(folder)) {
    read_recorded(program);
  }
  for (const Location& program : recording::programs_in(folder, ".clpb")) {
    read_whole_bundle(program);
  }
}

}  // namespace

void merge_recordings(const Arguments& arguments, std::ostream& log) {
  const std::string& output = arguments.output;
  for (const std::string& folder : arguments.inputs) {
    read_everything(folder);
  }
  if (std::filesystem::exists(output)) {
    read_everything(output);
  }
  std::filesystem::create_directories(output);
  for (const std::string& folder : arguments.inputs) {
    for (const Location& program : recording::programs_in(folder)) {
      add_recorded(recording::FolderWriter{output}, read_recorded(program));
    }
    for (const Location& program : recording::programs_in(folder, ".clpb")) {
      const recording::Precompiled images = read_whole_bundle(program);
      add_images({output, program.key}, images, arguments.format);
    }
  }
  log << "clpc: '" << output << "' has "
      << recordings::counted(std::max(recording::programs_in(output).size(),
                                      recording::programs_in(output, ".clpb").size()),
                             "program")
      << '\n';
}

}  // namespace clpc::tools
