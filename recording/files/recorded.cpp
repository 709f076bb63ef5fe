#include "recording/files/recorded.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "devices/identity.hpp"

namespace clpc::bundle {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ArgumentAnswers, name, type, address_qualifier, access_qualifier,
                                   type_qualifier)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelAnswers, name, attributes, arguments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Answers, log, unit_logs, kernels, given_options,
                                   reported_options)

}  // namespace clpc::bundle

namespace clpc::layer {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, global, local, has_offset)

namespace {

using nlohmann::json;

constexpr int max_nesting = 16;

json unit_json(const bundle::Unit& unit) {
  json object{{"language", unit.is_spirv ? "spirv" : "source"}, {"options", unit.options}};
  for (const auto& [id, value] : unit.constants) {
    object["constants"].push_back(
        {{"id", id}, {"bytes", std::vector<std::uint8_t>{value.begin(), value.end()}}});
  }
  return object;
}

bundle::Unit unit_from(const json& object) {
  bundle::Unit unit{object.at("language") == "spirv", "", object.at("options")};
  for (const json& constant : object.value("constants", json::array())) {
    const std::vector<std::uint8_t> bytes = constant.at("bytes");
    unit.constants[constant.at("id").get<std::uint32_t>()].assign(bytes.begin(), bytes.end());
  }
  return unit;
}

bool is_possible(const Range& range) {
  const auto has_zero = [](const auto& sides) {
    return std::count(sides.begin(), sides.end(), 0) != 0;
  };
  return !range.global.empty() && range.global.size() <= 3 && !has_zero(range.global) &&
         !has_zero(range.local) &&
         (range.local.empty() || range.local.size() == range.global.size());
}

Recorded recorded_from(const json& root) {
  if (const std::uint64_t format = root.at("format"); format != recording_format) {
    throw NewerFormat{"it has format " + std::to_string(format) + ", which needs a newer clpc"};
  }
  Recorded program;
  for (const json& unit : root.at("units")) {
    program.recipe.units.push_back(unit_from(unit));
  }
  if (root.contains("link_options")) {
    program.recipe.link_options = root["link_options"].get<std::string>();
  }
  for (const json& object : root.at("devices")) {
    RecordedDevice& device = program.devices.emplace_back();
    devices::Description::for_each_field(device.description, [&](const char* key, auto& field) {
      object.at("description").at(key).get_to(field);
    });
    object.at("answers").get_to(device.answers);
  }
  root.at("ranges").get_to(program.ranges);
  const std::size_t units = program.recipe.units.size();
  if (program.devices.empty() || units == 0 || (units > 1 && !program.recipe.link_options)) {
    throw Error{"it has no device, no unit, or several units that are not linked"};
  }
  for (const auto& [kernel, ranges] : program.ranges) {
    if (ranges.size() > max_ranges || !std::all_of(ranges.begin(), ranges.end(), is_possible)) {
      throw Error{"the kernel '" + kernel +
                  "' has an impossible range, or more than the limit of 256"};
    }
  }
  return program;
}

}  // namespace

const RecordedDevice* Recorded::find(const devices::Description& device) const {
  for (const RecordedDevice& each : devices) {
    if (driver_identity(each.description) == driver_identity(device)) {
      return &each;
    }
  }
  return nullptr;
}

void Recorded::absorb(const Recorded& other) {
  for (const RecordedDevice& device : other.devices) {
    if (find(device.description) == nullptr) {
      devices.push_back(device);
    }
  }
  for (const auto& [kernel, added] : other.ranges) {
    for (const Range& range : added) {
      if (ranges[kernel].size() < max_ranges && is_possible(range)) {
        ranges[kernel].insert(range);
      }
    }
  }
}

std::string write_notes(const Recorded& program) {
  json root{{"format", recording_format}};
  for (const bundle::Unit& unit : program.recipe.units) {
    root["units"].push_back(unit_json(unit));
  }
  if (program.recipe.link_options) {
    root["link_options"] = *program.recipe.link_options;
  }
  try {
    // A log may lose a byte that is not UTF-8, but the program would no longer be the same.
    (void)root.dump();
  } catch (const json::type_error&) {
    throw Error{"its options are not UTF-8"};
  }
  for (const RecordedDevice& device : program.devices) {
    json description;
    devices::Description::for_each_field(
        device.description, [&](const char* key, const auto& field) { description[key] = field; });
    root["devices"].push_back({{"description", description}, {"answers", device.answers}});
  }
  root["ranges"] = program.ranges;
  return root.dump(2, ' ', false, json::error_handler_t::replace) + "\n";
}

Recorded read_notes(std::string_view text) {
  const auto limit_depth = [](int depth, json::parse_event_t, json&) {
    return depth <= max_nesting ? true
                                : throw Error{"it is nested more deeply than the limit of 16"};
  };
  try {
    return recorded_from(json::parse(text, limit_depth));
  } catch (const json::exception& error) {
    throw Error{error.what()};
  }
}

}  // namespace clpc::layer
