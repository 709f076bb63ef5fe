#include "recording/files/recorded.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "devices/identity.hpp"
#include "devices/json/device_json.hpp"

namespace clpc::recording {
namespace {

using devices::Json;

Json unit_json(const Unit& unit, const NameOfText& name_of) {
  Json object{{"language", unit.is_spirv ? "spirv" : "source"}, {"options", unit.options}};
  for (const auto& [id, value] : unit.constants) {
    object["constants"].push_back(
        {{"id", id}, {"bytes", std::vector<std::uint8_t>{value.begin(), value.end()}}});
  }
  if (unit.is_format_1) {
    return object;
  }
  object["text"] = name_of(unit.text, unit.is_spirv ? ".spv" : ".cl");
  for (const Header& header : unit.headers) {
    object["headers"].push_back({{"name", header.name}, {"text", name_of(header.text, ".cl")}});
  }
  for (const auto& [path, file] : unit.files) {
    object["files"].push_back(file.same_as.empty()
                                  ? Json{{"path", path}, {"text", name_of(file.text, ".cl")}}
                                  : Json{{"path", path}, {"same_as", file.same_as}});
  }
  object["absent"] = unit.absent;
  object["same_folders"] = unit.same_folders;
  return object;
}

Unit unit_from(const Json& object, bool is_format_1, const TextOfName& text_of) {
  Unit unit{object.at("language") == "spirv", "", object.at("options")};
  unit.is_format_1 = is_format_1;
  for (const Json& constant : object.value("constants", Json::array())) {
    const std::vector<std::uint8_t> bytes = constant.at("bytes");
    unit.constants[constant.at("id").get<std::uint32_t>()].assign(bytes.begin(), bytes.end());
  }
  if (is_format_1) {
    return unit;
  }
  unit.text = text_of(object.at("text"));
  for (const Json& header : object.value("headers", Json::array())) {
    unit.headers.push_back({header.at("name"), text_of(header.at("text"))});
  }
  for (const Json& entry : object.value("files", Json::array())) {
    File file{entry.contains("text") ? text_of(entry["text"]) : "", entry.value("same_as", "")};
    const auto first = unit.files.find(file.same_as);
    if (!file.same_as.empty() && (first == unit.files.end() || !first->second.same_as.empty())) {
      throw Error{"it has no file '" + file.same_as + "'"};
    }
    unit.files.emplace(entry.at("path").get<std::string>(), std::move(file));
  }
  object.at("absent").get_to(unit.absent);
  object.at("same_folders").get_to(unit.same_folders);
  return unit;
}

Json kernel_json(const KernelAnswers& kernel) {
  Json arguments = Json::array();
  for (const ArgumentAnswers& argument : kernel.arguments) {
    arguments.push_back({{"name", argument.name},
                         {"type", argument.type},
                         {"address_qualifier", argument.address_qualifier},
                         {"access_qualifier", argument.access_qualifier},
                         {"type_qualifier", argument.type_qualifier}});
  }
  return {{"name", kernel.name}, {"attributes", kernel.attributes}, {"arguments", arguments}};
}

KernelAnswers kernel_from(const Json& object) {
  KernelAnswers kernel{object.at("name"), object.at("attributes")};
  for (const Json& argument : object.at("arguments")) {
    kernel.arguments.push_back({argument.at("name"), argument.at("type"),
                                argument.at("address_qualifier"), argument.at("access_qualifier"),
                                argument.at("type_qualifier")});
  }
  return kernel;
}

Json device_json(const RecordedDevice& device, const NameOfText& name_of) {
  Json kernels = Json::array();
  std::transform(device.kernels.begin(), device.kernels.end(), std::back_inserter(kernels),
                 kernel_json);
  Json object{{"description", devices::stored_json(device.description)},
              {"answers", {{"kernels", kernels}}},
              {"status", device.status},
              {"posed", device.is_posed},
              {"build_milliseconds", device.build_milliseconds}};
  if (!device.ptx.empty()) {
    object["ptx"] = name_of(device.ptx, ".ptx");
  }
  return object;
}

RecordedDevice device_from(const Json& object, const TextOfName& text_of) {
  RecordedDevice device{devices::read_device(object.at("description"))};
  for (const Json& kernel : object.at("answers").at("kernels")) {
    device.kernels.push_back(kernel_from(kernel));
  }
  device.status = object.value("status", 0);
  device.is_posed = object.value("posed", false);
  device.build_milliseconds = object.value("build_milliseconds", std::uint64_t{0});
  device.ptx = object.contains("ptx") ? text_of(object["ptx"]) : "";
  return device;
}

Json range_json(const Range& range) {
  return {{"global", range.global}, {"local", range.local}, {"has_offset", range.has_offset}};
}

Range range_from(const Json& object) {
  Range range{object.at("global"), object.at("local"), object.at("has_offset")};
  return range.is_possible() ? range : throw Error{"it has an impossible range"};
}

Recorded recorded_from(const Json& root, const TextOfName& text_of) {
  const std::uint64_t format = root.at("format");
  if (format > latest_format) {
    throw NewerFormat{"it has format " + std::to_string(format) + ", which needs a newer clpc"};
  }
  Recorded program;
  for (const Json& unit : root.at("units")) {
    program.recipe.units.push_back(unit_from(unit, format == 1, text_of));
  }
  if (root.contains("link_options")) {
    program.recipe.link_options = root["link_options"].get<std::string>();
  }
  for (const Json& device : root.at("devices")) {
    program.devices.push_back(device_from(device, text_of));
  }
  for (const auto& [kernel, ranges] : root.at("ranges").items()) {
    for (const Json& range : ranges) {
      program.ranges[kernel].insert(range_from(range));
    }
  }
  const std::size_t units = program.recipe.units.size();
  if (program.devices.empty() || units == 0 || (units > 1 && !program.recipe.link_options)) {
    throw Error{"it has no device, no unit, or several units that are not linked"};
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
  // A real device says more than a posed one, and a success more than a failure.
  const auto worth = [](const RecordedDevice& device) {
    return std::pair{!device.is_posed, device.status == 0};
  };
  for (const RecordedDevice& device : other.devices) {
    const RecordedDevice* same = find(device.description);
    if (same == nullptr) {
      devices.push_back(device);
    } else if (worth(device) > worth(*same)) {
      devices[static_cast<std::size_t>(same - devices.data())] = device;
    }
  }
  for (const auto& [kernel, added] : other.ranges) {
    ranges[kernel].insert(added.begin(), added.end());
  }
}

std::vector<std::string> Recorded::kernel_names() const {
  std::vector<std::string> names;
  for (const RecordedDevice& device : devices) {
    for (const KernelAnswers& kernel : device.kernels) {
      if (std::count(names.begin(), names.end(), kernel.name) == 0) {
        names.push_back(kernel.name);
      }
    }
  }
  return names;
}

bool Recorded::has_failed() const {
  return std::any_of(devices.begin(), devices.end(),
                     [](const RecordedDevice& device) { return device.status != 0; });
}

bool Recorded::has_succeeded() const {
  return std::any_of(devices.begin(), devices.end(),
                     [](const RecordedDevice& device) { return device.status == 0; });
}

std::string write_notes(const Recorded& program, const NameOfText& name_of) {
  Json root{{"format", program.recipe.units.at(0).is_format_1 ? 1 : latest_format}};
  for (const Unit& unit : program.recipe.units) {
    root["units"].push_back(unit_json(unit, name_of));
  }
  if (program.recipe.link_options) {
    root["link_options"] = *program.recipe.link_options;
  }
  try {
    // A device's name may lose a byte that is not UTF-8, but the program would not be the same.
    (void)root.dump();
  } catch (const Json::type_error&) {
    throw Error{"its options or the names of its files are not UTF-8"};
  }
  for (const RecordedDevice& device : program.devices) {
    root["devices"].push_back(device_json(device, name_of));
  }
  Json& all_ranges = root["ranges"] = Json::object();
  for (const auto& [kernel, ranges] : program.ranges) {
    Json& list = all_ranges[kernel] = Json::array();
    std::transform(ranges.begin(), ranges.end(), std::back_inserter(list), range_json);
  }
  return devices::json_text(root) + "\n";
}

Recorded read_notes(std::string_view notes, const TextOfName& text_of) {
  try {
    return recorded_from(devices::parse_json(notes), text_of);
  } catch (const Json::exception& error) {
    throw Error{error.what()};
  }
}

std::string range_line(const std::string& kernel, const Range& range) {
  // The first line end closes whatever a killed process left.
  return "\n" + Json::array({kernel, range_json(range)})
                    .dump(-1, ' ', false, Json::error_handler_t::replace);
}

Ranges read_range_lines(const std::string& lines) {
  Ranges ranges;
  for (const std::string& line : base::split(lines, "\n")) {
    try {
      const Json entry = devices::parse_json(line);
      const Range range = range_from(entry.at(1));
      ranges[entry.at(0).get<std::string>()].insert(range);
    } catch (const std::exception&) {
      continue;
    }
  }
  return ranges;
}

}  // namespace clpc::recording
