#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "tools/clpc/commands.hpp"
#include "tools/recordings/each_program.hpp"

namespace clpc::tools {
namespace {

using Listing = nlohmann::ordered_json;

/// All native images have one name, so they get their driver's too.
std::string image_text(const bundle::Image& image) {
  std::vector<std::string> parts;
  for (const bundle::Setting& condition : image.conditions) {
    if (base::has_word("platform_name device_name driver_version", condition.name)) {
      parts.push_back(condition.value);
    }
  }
  return image.name + (parts.empty() ? "" : " (" + base::join(parts, ", ") + ")");
}

/// A damaged program has only its key, and what is wrong.
Listing program_listing(const recording::Location& location) try {
  const recording::Recorded program = recording::read_recorded(location);
  const recording::Precompiled precompiled = recording::read_precompiled(location);
  Listing entry{{"key", location.key}};
  for (const recording::Unit& unit : program.recipe.units) {
    entry["options"].push_back(unit.options);
    for (const auto& [path, file] : unit.files) {
      entry["files"].push_back(path);
    }
  }
  if (program.recipe.link_options) {
    entry["link_options"] = *program.recipe.link_options;
  }
  for (const recording::RecordedDevice& device : program.devices) {
    entry["devices"].push_back(device.description.name + " (" + device.description.driver_version +
                               ")" + (device.is_posed ? ", posed" : "") +
                               (device.status != 0 ? ", where it failed" : ""));
  }
  entry["kernels"] = program.kernel_names();
  entry["ranges"] = entry["images"] = Listing::array();
  for (const auto& [kernel, ranges] : program.ranges) {
    for (const recording::Range& range : ranges) {
      entry["ranges"].push_back(kernel + " " + range.text());
    }
  }
  for (const bundle::Image& image : precompiled.images) {
    entry["images"].push_back(image_text(image));
  }
  if (!precompiled.damage.empty()) {
    entry["damage"] = precompiled.damage;
  }
  return entry;
} catch (const Error& error) {
  return {{"key", location.key}, {"damage", error.what()}};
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
  for (const recording::Location& location : recordings::require_programs(arguments.inputs[0])) {
    programs.push_back(program_listing(location));
    if (!arguments.json) {
      print_listing(programs.back(), out);
    }
  }
  if (arguments.json) {
    out << Listing{{"format", recording::latest_format}, {"programs", programs}}.dump(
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
