#include "checks/profile.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "checks/profile_fields.hpp"
#include "format/vendors.hpp"
#include "process/failure.hpp"
#include "system/files.hpp"
#include "system/text.hpp"

namespace clpc::compiler::checks {
namespace {

using nlohmann::json;
using process::setup_failure;

constexpr std::uint64_t max_file_size = std::uint64_t{1} << 20;
constexpr int max_nesting = 16;

constexpr std::pair<const char*, std::uint64_t Resources::*> limit_keys[] = {
    {"local_memory", &Resources::local_memory},
    {"constant_memory", &Resources::constant_memory},
    {"max_constant_arguments", &Resources::constant_arguments},
    {"max_argument_size", &Resources::argument_size},
    {"max_work_group_size", &Resources::work_group_size},
};

/// Those that a profile need not have.
constexpr const char* optional_keys = "base name source vendor type profile macros faults";

/// Clang insists that each of these extensions comes with its feature.
constexpr std::pair<const char*, const char*> twins[] = {
    {"cl_khr_fp64", "__opencl_c_fp64"},
    {"cl_khr_3d_image_writes", "__opencl_c_3d_image_writes"},
};

json shipped_json(const std::string& name);

/// A profile with a `base` gives only the values that differ from that one's.
json with_base(const json& profile) {
  if (!profile.contains("base")) {
    return profile;
  }
  json whole = shipped_json(profile["base"].is_string() ? profile["base"].get<std::string>() : "");
  whole.erase("source");
  for (const auto& [key, value] : profile.items()) {
    if (!whole.contains(key) && !detail::has_word(optional_keys, key)) {
      throw setup_failure("it has the unknown key '" + key + "'");
    }
    whole[key] = value;
  }
  whole.erase("base");
  return whole;
}

json shipped_json(const std::string& name) {
  std::vector<std::string> names;
  for (const ShippedProfile& each : shipped_profiles()) {
    if (each.name == name) {
      return with_base(json::parse(each.json));
    }
    names.emplace_back(each.name);
  }
  throw setup_failure(fmt::format("unknown profile '{}'; give a .json file, or one of {}", name,
                                  detail::join(names, ", ")));
}

void read_environment(const Fields& fields, Profile& profile) {
  Environment& environment = profile.environment;
  const std::uint64_t bits = fields.number("address_bits");
  if (bits != 32 && bits != 64) {
    throw setup_failure("its 'address_bits' is neither 32 nor 64");
  }
  environment.address_bits = static_cast<unsigned>(bits);
  environment.triple = fmt::format("spirv{}", bits);
  for (const char* macro :
       {"__SPIRV", "__SPIRV__", "__SPIRV32", "__SPIRV32__", "__SPIRV64", "__SPIRV64__"}) {
    environment.macros[macro] = std::nullopt;
  }
  for (const char* list : {"extensions", "features"}) {
    for (const std::string& name : fields.words(list)) {
      if (!detail::is_identifier(name)) {
        throw setup_failure(fmt::format("'{}' in its '{}' is not a name", name, list));
      }
      profile.change_extension("+" + name);
    }
  }
  environment.macros[version_macro] = std::to_string(fields.number("opencl_version"));
  if (fields.text("profile") == "EMBEDDED_PROFILE") {
    environment.macros["__EMBEDDED_PROFILE__"] = "1";
  } else {
    profile.change_extension("+__opencl_c_int64");
  }
  if (!profile.has_any("__opencl_c_int64 cles_khr_int64")) {
    environment.macros["__opencl_c_int64"] = std::nullopt;
  }
  fields.read_macros(environment);
}

std::string vendor_in(const std::string& text) {
  const std::string lower = detail::lower_case(text);
  for (const format::Vendor& vendor : format::vendors) {
    if (lower == vendor.name || lower.starts_with(vendor.platform)) {
      return vendor.name;
    }
  }
  return "";
}

Profile read_profile(const json& object, const std::string& name) {
  const Fields fields{object};
  Profile profile;
  profile.name = name;
  profile.vendor = vendor_in(fields.text("vendor"));
  profile.language_versions = fields.words("language_versions");
  read_environment(fields, profile);
  for (const auto& [key, member] : limit_keys) {
    profile.limits.*member = fields.number(key);
  }
  const std::vector<std::uint64_t> sizes = fields.numbers("max_work_item_sizes");
  std::copy_n(sizes.begin(), std::min<std::size_t>(sizes.size(), 3),
              profile.limits.work_item_sizes.begin());
  if (object.contains("faults")) {
    const std::vector<std::string> faults = fields.words("faults");
    profile.faults = {faults.begin(), faults.end()};
  }
  return profile;
}

/// A listing has no macros and no faults, so a device gets those of its driver's shipped profile.
Profile read_device(json device, const json& platform, const std::string& name) {
  const std::string vendor = vendor_in(Fields{platform}.text("vendor"));
  const bool is_gpu = Fields{device}.text("type") == "gpu";
  const std::string driver = vendor == "intel" ? (is_gpu ? "intel-gpu" : "intel-cpu") : vendor;
  if (detail::has_word("nvidia amd intel", vendor)) {
    const json shipped = shipped_json(driver);
    for (const char* key : {"macros", "faults"}) {
      if (shipped.contains(key) && !device.contains(key)) {
        device[key] = shipped[key];
      }
    }
  }
  // No program can test for an extension whose name is not a macro's.
  if (device.contains("extensions") && device["extensions"].is_array()) {
    std::erase_if(device["extensions"].get_ref<json::array_t&>(), [](const json& each) {
      return each.is_string() && !detail::is_identifier(each.get<std::string>());
    });
  }
  Profile profile = read_profile(device, name);
  // As at run time, a GPU is its maker's under any driver, and any other device is its platform's.
  profile.vendor = is_gpu && !profile.vendor.empty() ? profile.vendor : vendor;
  if (vendor == "amd" && is_gpu) {
    // AMD's driver reports 256, but runs a kernel that requires up to the limit of one dimension.
    profile.limits.work_group_size =
        std::max(profile.limits.work_group_size, profile.limits.work_item_sizes[0]);
  }
  return profile;
}

std::vector<Profile> read_listing(const json& platforms, const std::string& origin) {
  std::vector<Profile> profiles;
  for (std::size_t i = 0; i < platforms.size(); ++i) {
    const json& devices = platforms.at(i).at("devices");
    for (std::size_t j = 0; j < devices.size(); ++j) {
      const Fields device{devices.at(j)};
      const std::string place = device.text("selector");
      profiles.push_back(
          read_device(devices[j], platforms[i],
                      fmt::format("{} ({} {})", device.text("name"), origin,
                                  place.empty() ? fmt::format("{}:{}", i, j) : place)));
    }
  }

  return profiles;
}

json parse_json(const std::string& text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw setup_failure("it is saved as UTF-16; save it as UTF-8");
  }
  const auto limit_depth = [](int depth, json::parse_event_t, json&) {
    return depth <= max_nesting ? true : throw setup_failure("it is nested too deeply");
  };
  return json::parse(text, limit_depth, true, true);
}

}  // namespace

bool Profile::has_any(std::string_view names) const {
  return std::ranges::any_of(detail::split(names), [&](const std::string& each) {
    return environment.extensions.contains(each);
  });
}

void Profile::change_extension(const std::string& change) {
  std::vector<std::string> names{change.substr(1)};
  for (const auto& [extension, feature] : twins) {
    if (names[0] == extension || names[0] == feature) {
      names = {extension, feature};
    }
  }
  for (const std::string& each : names) {
    if (change[0] == '+') {
      environment.extensions.insert(each);
    } else if (each == "all") {
      environment.extensions = {"__opencl_c_int64"};
    } else {
      environment.extensions.erase(each);
    }
  }
}

bool is_profile_file(const std::string& argument) {
  return detail::lower_case(argument).ends_with(".json") || detail::contains(argument, "/");
}

std::vector<Profile> find_profiles(const std::string& argument) {
  if (!is_profile_file(argument)) {
    return {read_profile(shipped_json(argument), argument)};
  }
  const detail::InputFile file{argument};
  if (file.size() > max_file_size) {
    throw setup_failure("the profile '" + argument + "' is larger than the limit of 1 MiB");
  }
  std::vector<Profile> profiles = parse_profiles(file.read(0, file.size()), argument);
  if (profiles.empty()) {
    throw setup_failure("'" + argument + "' is not a profile: it lists no device");
  }
  return profiles;
}

std::vector<Profile> parse_profiles(const std::string& text, const std::string& origin) {
  try {
    const json root = parse_json(text);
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

std::string describe_shipped_profiles(bool as_json) {
  std::string text;
  json all = json::object();
  for (const ShippedProfile& each : shipped_profiles()) {
    const std::string name{each.name};
    all[name] = shipped_json(name);
    text += fmt::format("{:<12}{}\n", name, all[name]["source"].get<std::string>());
  }
  return as_json ? all.dump(2) + "\n" : text;
}

}  // namespace clpc::compiler::checks
