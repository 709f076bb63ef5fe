#include "tools/clpc/profile_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/failure.hpp"
#include "base/process/installed.hpp"
#include "base/text.hpp"
#include "devices/json/device_json.hpp"
#include "devices/profiles.hpp"
#include "devices/vendors.hpp"

namespace clpc::tools {
namespace {

using base::setup_failure;
using devices::Description;
using devices::Resources;
using json = devices::Json;

constexpr std::uint64_t max_file_size = std::uint64_t{1} << 20;

constexpr std::pair<const char*, std::uint64_t Resources::*> limit_keys[] = {
    {"local_memory", &Resources::local_memory},
    {"constant_memory", &Resources::constant_memory},
    {"max_constant_arguments", &Resources::constant_arguments},
    {"max_argument_size", &Resources::argument_size},
    {"max_work_group_size", &Resources::work_group_size},
};

/// Those that a profile need not have.
constexpr const char* optional_keys = "base name source vendor type profile macros";

constexpr std::pair<const char*, devices::Names Description::*> optional_lists[] = {
    {"spirv_versions", &Description::spirv_versions},
    {"faults", &Description::faults},
    {"unlisted_extensions", &Description::unlisted_extensions},
    {"errors", &Description::errors},
};

/// Reads the fields of one profile, and names the one that is missing or wrong.
class Fields {
 public:
  explicit Fields(const json& object) : object_{object} {}

  std::uint64_t number(const char* key) const { return number_in(required(key), key); }

  std::vector<std::uint64_t> numbers(const char* key) const {
    std::vector<std::uint64_t> values;
    for (const json& value : expect(required(key), &json::is_array, key, "a list")) {
      values.push_back(number_in(value, key));
    }
    return values;
  }

  std::string text(const char* key) const {
    return object_.contains(key) ? expect(object_[key], &json::is_string, key, "a string") : "";
  }

  std::vector<std::string> words(const char* key) const {
    std::vector<std::string> values;
    for (const json& value : expect(required(key), &json::is_array, key, "a list")) {
      values.push_back(expect(value, &json::is_string, key, "a list of strings"));
    }
    return values;
  }

  void read_macros(Description& device) const {
    const json macros = object_.value("macros", json::object());
    for (const auto& [name, value] :
         expect(macros, &json::is_object, "macros", "an object").items()) {
      const std::string text = value.is_string()      ? value.get<std::string>()
                               : value.is_primitive() ? value.dump()
                                                      : "\n";
      if (!base::is_identifier(name) || text.find_first_of("\r\n") != std::string::npos) {
        throw setup_failure("its macro '" + name + "' is not a name with one line of text");
      }
      device.macros[name] = value.is_null() ? std::nullopt : std::optional{text};
    }
  }

 private:
  static const json& expect(const json& value, bool (json::*test)() const noexcept, const char* key,
                            const char* kind) {
    if (!(value.*test)()) {
      throw setup_failure(fmt::format("its '{}' is not {}", key, kind));
    }
    return value;
  }

  static void expect(json&&, bool (json::*)() const noexcept, const char*, const char*) = delete;

  static std::uint64_t number_in(const json& value, const char* key) {
    return expect(value, &json::is_number_unsigned, key, "a whole number from 0 up");
  }

  const json& required(const char* key) const {
    if (!object_.contains(key)) {
      throw setup_failure(fmt::format("it has no '{}', and no 'base' to take it from", key));
    }
    return object_[key];
  }

  const json& object_;
};

json shipped_json(const std::string& name) {
  const Description device = devices::shipped_profile(name);
  json profile{{"opencl_version", device.opencl_version},
               {"language_versions", device.language_versions},
               {"address_bits", device.address_bits},
               {"max_work_item_sizes", device.limits.work_item_sizes},
               {"extensions", device.extensions},
               {"features", device.features}};
  for (const auto& [key, member] : limit_keys) {
    profile[key] = device.limits.*member;
  }
  for (const auto& [macro, value] : device.macros) {
    profile["macros"][macro] = value.value_or("");
  }
  for (const auto& [key, value] :
       {std::pair{"vendor", device.vendor}, {"profile", device.profile}}) {
    if (!value.empty()) {
      profile[key] = value;
    }
  }
  for (const auto& [key, member] : optional_lists) {
    profile[key] = device.*member;
  }
  return profile;
}

/// A profile with a `base` gives only the values that differ from that one's.
json with_base(const json& profile) {
  if (!profile.contains("base")) {
    return profile;
  }
  json whole = shipped_json(profile["base"].is_string() ? profile["base"].get<std::string>() : "");
  for (const auto& [key, value] : profile.items()) {
    if (!whole.contains(key) && !base::has_word(optional_keys, key)) {
      throw setup_failure("it has the unknown key '" + key + "'");
    }
    whole[key] = value;
  }
  return whole;
}

/// Checks the fields that people write, and takes them over those of `device`.
Description read_profile(const json& object, const std::string& name, Description device = {}) {
  const Fields fields{object};
  device.name = name;
  device.vendor = device.platform_vendor = fields.text("vendor");
  device.language_versions = fields.words("language_versions");
  device.address_bits = fields.number("address_bits");
  if (device.address_bits != 32 && device.address_bits != 64) {
    throw setup_failure("its 'address_bits' is neither 32 nor 64");
  }
  for (const auto& [key, names] :
       {std::pair{"extensions", &device.extensions}, {"features", &device.features}}) {
    *names = fields.words(key);
    if (const auto bad = std::ranges::find_if_not(*names, base::is_identifier);
        bad != names->end()) {
      throw setup_failure(fmt::format("'{}' in its '{}' is not a name", *bad, key));
    }
  }
  device.opencl_version = fields.number("opencl_version");
  device.profile = fields.text("profile");
  fields.read_macros(device);
  for (const auto& [key, member] : limit_keys) {
    device.limits.*member = fields.number(key);
  }
  device.limits.work_item_sizes = fields.numbers("max_work_item_sizes");
  for (const auto& [key, member] : optional_lists) {
    if (object.contains(key)) {
      device.*member = fields.words(key);
    }
  }
  return device;
}

/// Older listings have it only for NVIDIA, within the name of the target.
std::uint64_t architecture_of(const json& device) {
  if (device.contains("architecture")) {
    return Fields{device}.number("architecture");
  }
  constexpr std::string_view prefix = "nvidia:sm_";
  const std::string target = Fields{device}.text("offline_target");
  return target.starts_with(prefix) ? std::stoul(target.substr(prefix.size())) : 0;
}

Description read_listed(json object, const json& platform, const std::string& name) {
  // No program can test for an extension whose name is not a macro's.
  if (object.contains("extensions") && object["extensions"].is_array()) {
    std::erase_if(object["extensions"].get_ref<json::array_t&>(), [](const json& each) {
      return each.is_string() && !base::is_identifier(each.get<std::string>());
    });
  }
  Description listed = read_profile(
      object, name, devices::read_device({{"answers", object.value("answers", json::object())}}));
  listed.type = Fields{object}.text("type");
  listed.platform_vendor = Fields{platform}.text("vendor");
  listed.platform_name = Fields{platform}.text("name");
  listed.architecture = architecture_of(object);
  if (const devices::Vendor* maker = devices::find_vendor(listed.vendor)) {
    listed.vendor_id = maker->gpu_id;
  }
  Description device = completed_by_profile(listed);
  if (object.contains("macros")) {
    device.macros = listed.macros;
  }
  for (const auto& [key, member] : optional_lists) {
    if (object.contains(key)) {
      device.*member = listed.*member;
    }
  }
  return device;
}

std::vector<Description> read_listing(const json& platforms, const std::string& origin) {
  std::vector<Description> profiles;
  for (std::size_t i = 0; i < platforms.size(); ++i) {
    const json& devices = platforms.at(i).at("devices");
    for (std::size_t j = 0; j < devices.size(); ++j) {
      const Fields device{devices.at(j)};
      const std::string place = device.text("selector");
      profiles.push_back(
          read_listed(devices[j], platforms[i],
                      fmt::format("{} ({} {})", device.text("name"), origin,
                                  place.empty() ? fmt::format("{}:{}", i, j) : place)));
    }
  }

  return profiles;
}

std::vector<Description> parse_profiles(const std::string& text, const std::string& origin) {
  try {
    const json root = devices::parse_json(text);
    if (!root.is_object()) {
      throw setup_failure("it is not a JSON object");
    }
    if (root.contains("platforms")) {
      return read_listing(root["platforms"], origin);
    }
    const std::string name = Fields{root}.text("name");
    return {read_profile(with_base(root), name.empty() ? origin : name)};
  } catch (const std::exception& error) {
    throw setup_failure(fmt::format("'{}' is not a profile: {}", origin, error.what()));
  }
}

}  // namespace

bool is_profile_file(const std::string& argument) {
  return base::lower_case(argument).ends_with(".json") || base::contains(argument, "/");
}

std::vector<Description> find_profiles(const std::string& argument) {
  if (!is_profile_file(argument)) {
    return {devices::shipped_profile(argument)};
  }
  const std::optional<std::string> text = process::read_settings(argument, max_file_size);
  if (!text) {
    throw setup_failure("the profile '" + argument + "' is larger than the limit of 1 MiB");
  }
  std::vector<Description> profiles = parse_profiles(*text, argument);
  if (profiles.empty()) {
    throw setup_failure("'" + argument + "' is not a profile: it lists no device");
  }
  return profiles;
}

std::string describe_shipped_profiles(bool as_json) {
  std::string text;
  json all = json::object();
  for (const devices::ShippedProfile& each : devices::shipped_profiles()) {
    all[each.name] = shipped_json(each.name);
    all[each.name]["source"] = each.source;
    text += fmt::format("{:<12}{}\n", each.name, each.source);
  }
  return as_json ? all.dump(2) + "\n" : text;
}

}  // namespace clpc::tools
