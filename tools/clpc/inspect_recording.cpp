#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "tools/clpc/commands.hpp"
#include "tools/recordings/each_program.hpp"

namespace clpc::tools {
namespace {

using Listing = nlohmann::ordered_json;

std::string sides_text(const std::vector<std::uint64_t>& sides) {
  std::vector<std::string> words;
  for (const std::uint64_t side : sides) {
    words.push_back(std::to_string(side));
  }
  return base::join(words, "x");
}

/// A damaged program has only its key, and what is wrong.
Listing program_listing(const std::string& stem) try {
  const layer::Recorded program = layer::read_recorded(stem);
  const layer::Precompiled precompiled = layer::read_precompiled(stem);
  Listing entry{{"key", layer::key_in(stem)}};
  for (const bundle::Unit& unit : program.recipe.units) {
    entry["options"].push_back(unit.options);
  }
  if (program.recipe.link_options) {
    entry["link_options"] = *program.recipe.link_options;
  }
  for (const layer::RecordedDevice& device : program.devices) {
    entry["devices"].push_back(device.description.name + " (" + device.description.driver_version +
                               ")");
  }
  entry["kernels"] = program.devices[0].answers.kernel_names();
  entry["ranges"] = entry["images"] = Listing::array();
  for (const auto& [kernel, ranges] : program.ranges) {
    for (const layer::Range& range : ranges) {
      entry["ranges"].push_back(
          kernel + " " + sides_text(range.global) +
          (range.local.empty() ? "" : " in groups of " + sides_text(range.local)));
    }
  }
  for (const bundle::Image& image : precompiled.images) {
    entry["images"].push_back(image.name);
  }
  if (!precompiled.damage.empty()) {
    entry["damage"] = precompiled.damage;
  }
  return entry;
} catch (const Error& error) {
  return {{"key", layer::key_in(stem)}, {"damage", error.what()}};
}

void print_listing(const Listing& entry, std::ostream& out) {
  out << entry["key"].get<std::string>() << '\n';
  for (const auto& [label, value] : entry.items()) {
    const auto lines = value.is_array() ? value.get<std::vector<std::string>>()
                                        : std::vector{value.get<std::string>()};
    const std::string text =
        base::join(lines, label == "kernels" ? ", " : fmt::format("\n{:16}", ""));
    if (label != "key") {
      out << fmt::format("  {:<14}{}\n", label, text.empty() ? "none" : text);
    }
  }
}

}  // namespace

void inspect_recording(const Arguments& arguments, std::ostream& out) {
  if (!arguments.shown_image.empty()) {
    throw base::setup_failure("--disassemble takes one of the recording's .clpb files");
  }
  Listing programs = Listing::array();
  for (const std::string& stem : recordings::require_programs(arguments.inputs[0])) {
    programs.push_back(program_listing(stem));
    if (!arguments.json) {
      print_listing(programs.back(), out);
    }
  }
  if (arguments.json) {
    out << Listing{{"format", layer::recording_format}, {"programs", programs}}.dump(
               2, ' ', false, Listing::error_handler_t::replace)
        << '\n';
  }
  for (const Listing& entry : programs) {
    if (entry.contains("damage")) {
      throw base::setup_failure(entry["damage"]);
    }
  }
}

}  // namespace clpc::tools
