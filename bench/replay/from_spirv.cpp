// Usage: from_spirv RECORDING
// Replaces the recording's `native` images with what the driver makes of clpc's SPIR-V for the same
// programs, so that `clpc replay --verify` compares SPIR-V with source on real arguments.
#include <filesystem>

#include "../pairs.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "bundle/contents.hpp"
#include "recording/files/folder.hpp"
#include "recording/joined.hpp"

namespace clpc::bench {
namespace {

bundle::Image native_from_spirv(const recording::Recipe& recipe) {
  if (recipe.units.size() != 1) {
    throw std::runtime_error{"it is linked from several units"};
  }
  const recording::Unit unit = recording::joined(recipe.units[0]);
  const process::ScratchFolder folder;
  const std::string source = folder.path() + "/program.cl";
  const std::string made = folder.path() + "/program.clpb";
  base::write_file(source, unit.text);
  std::vector<std::string> command = base::split(unit.options);
  command.insert(command.begin(), {CLPC, source, "-w", "-tspirv:1.4", "--no-source", "-o", made});
  output_of(command);
  output_of({std::string{CLPC} + "-device", "add", "--in-place", made});
  bundle::Image image = bundle::open_contents(made).variants[0].images[0];
  image.payload = bundle::Payload::of(image.payload.copy());
  return image;
}

void replace_images(const std::string& recording) {
  for (const recording::Location& program : recording::programs_in(recording, ".clpb")) {
    const std::string path = program.file(".clpb");
    try {
      const bundle::Image made = native_from_spirv(recording::read_recorded(program).recipe);
      bundle::Contents contents = bundle::open_contents(path);
      contents.variants[0].images.at(0).payload = made.payload;
      base::write_file(path, bundle::write_contents(contents));
    } catch (const std::exception& error) {
      std::cerr << program.key << " is left out: " << error.what() << "\n";
      std::filesystem::remove(path);
    }
  }
}

}  // namespace
}  // namespace clpc::bench

int main(int argc, char** argv) {
  return clpc::bench::run([&] { clpc::bench::replace_images(argc == 2 ? argv[1] : ""); });
}
