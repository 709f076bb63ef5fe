#include "devices/json/device_json.hpp"

#include <algorithm>
#include <cstring>

#include "base/text.hpp"
#include "clpc/error.hpp"
#include "devices/best_target.hpp"

namespace clpc::devices {
namespace {

constexpr int max_nesting = 16;

constexpr std::pair<const char*, std::uint32_t> stored_queries[] = {
#define CLPC_QUERY(name, number) {"CL_" #name, number},
#include "devices/queries.inc"
#undef CLPC_QUERY
};

/// Of a `cl_name_version`, whose name follows a 32-bit version.
constexpr std::size_t named_version_size = 68;

bool lists_named_versions(std::string_view name) {
  return base::ends_with(name, "_WITH_VERSION") || base::ends_with(name, "_C_ALL_VERSIONS") ||
         base::ends_with(name, "_C_FEATURES");
}

template <class Number>
Number number_at(const std::string& bytes, std::size_t offset) {
  Number number = 0;
  std::memcpy(&number, &bytes[offset], sizeof number);
  return number;
}

template <class Number>
std::string bytes_of(const Json& value) {
  const auto number = value.get<Number>();
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

bool is_text(const std::string& bytes) {
  const auto is_printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
  return !bytes.empty() && bytes.back() == '\0' &&
         std::all_of(bytes.begin(), bytes.end() - 1, is_printable);
}

/// The most readable form from which the same bytes come back: a string, a 32-bit number, a list of
/// 64-bit numbers or of named versions, or else an object with the bytes.
Json answer_json(std::string_view name, const std::string& bytes) {
  Json list = Json::array();
  if (lists_named_versions(name) && bytes.size() % named_version_size == 0) {
    for (std::size_t at = 0; at < bytes.size(); at += named_version_size) {
      const std::string text = bytes.substr(at + 4, named_version_size - 4);
      list.push_back(std::to_string(number_at<std::uint32_t>(bytes, at)) + " " +
                     text.substr(0, text.find('\0')));
    }
    return list;
  }
  if (is_text(bytes)) {
    return bytes.substr(0, bytes.size() - 1);
  }
  if (bytes.size() == 4) {
    return number_at<std::uint32_t>(bytes, 0);
  }
  if (bytes.size() % 8 != 0) {
    return {{"bytes", std::vector<std::uint8_t>{bytes.begin(), bytes.end()}}};
  }
  for (std::size_t at = 0; at < bytes.size(); at += 8) {
    list.push_back(number_at<std::uint64_t>(bytes, at));
  }
  return list;
}

std::string named_version_bytes(const std::string& text) {
  std::string bytes = bytes_of<std::uint32_t>(std::strtoul(text.c_str(), nullptr, 10)) +
                      text.substr(text.find(' ') + 1, named_version_size - 5);
  bytes.resize(named_version_size);
  return bytes;
}

std::string answer_bytes(const Json& value) {
  if (value.is_string()) {
    return value.get<std::string>() + '\0';
  }
  if (value.is_object()) {
    const auto bytes = value.at("bytes").get<std::vector<std::uint8_t>>();
    return {bytes.begin(), bytes.end()};
  }
  if (!value.is_array()) {
    return bytes_of<std::uint32_t>(value);
  }
  std::string bytes;
  for (const Json& element : value) {
    bytes += element.is_string() ? named_version_bytes(element.get<std::string>())
                                 : bytes_of<std::uint64_t>(element);
  }
  return bytes;
}

Json answers_json(const Description& device) {
  Json answers = Json::object();
  for (const auto& [name, query] : stored_queries) {
    if (const std::optional<std::string> bytes = find_answer(device.answers, query)) {
      answers[name] = answer_json(name, *bytes);
    }
  }
  return answers;
}

/// Names the member if `read` fails on it.
template <class Read>
void read_member(const Json& object, const char* key, Read read) {
  try {
    if (const auto member = object.find(key); member != object.end()) {
      read(*member);
    }
  } catch (const Json::exception&) {
    throw Error{std::string{"its '"} + key + "' has a value of the wrong type"};
  }
}

}  // namespace

Description describe_fully(const Ask& ask) {
  std::vector<RawAnswer> answers;
  for (const auto& [name, query] : stored_queries) {
    if (std::optional<std::string> bytes = ask(query)) {
      answers.push_back({query, std::move(*bytes)});
    }
  }
  return describe(std::move(answers));
}

bool is_stored_query(std::uint32_t query) {
  return std::any_of(std::begin(stored_queries), std::end(stored_queries),
                     [&](const auto& each) { return each.second == query; });
}

Json stored_json(const Description& device) {
  Json json{{"name", device.name}};
  if (device.answers.empty()) {
    Description::for_each_field(device,
                                [&](const char* key, const auto& value) { json[key] = value; });
  } else {
    if (!device.known_target.empty()) {
      json["known_target"] = device.known_target;
    }
    json["answers"] = answers_json(device);
  }
  return json;
}

Json listed_json(const Description& device) {
  Json json;
  Description::for_each_listed_field(
      device, [&](const char* key, const auto& value) { json[key] = value; });
  if (const std::string target = gpu_target_for(device); !target.empty()) {
    json["offline_target"] = target;
  }
  if (device.architecture != 0) {
    json["architecture"] = device.architecture;
  }
  json["selector"] = device.position;
  json["target"] = "native:" + device.position;
  json["answers"] = answers_json(device);
  return json;
}

Description read_device(const Json& object) {
  std::vector<RawAnswer> answers;
  read_member(object, "answers", [&](const Json& stored) {
    for (const auto& [name, number] : stored_queries) {
      read_member(stored, name, [&, query = number](const Json& value) {
        answers.push_back({query, answer_bytes(value)});
      });
    }
  });
  Description device = answers.empty() ? Description{} : describe(std::move(answers));
  Description::for_each_field(device, [&](const char* key, auto& field) {
    read_member(object, key, [&](const Json& value) { value.get_to(field); });
  });
  return device;
}

Json parse_json(std::string_view text) {
  if (base::starts_with(text, "\xFF\xFE") || base::starts_with(text, "\xFE\xFF")) {
    throw Error{"it is saved as UTF-16; save it as UTF-8"};
  }
  const auto limit_depth = [](int depth, Json::parse_event_t, Json&) {
    return depth <= max_nesting ? true : throw Error{"it is nested too deeply: the limit is 16"};
  };
  try {
    return Json::parse(text, limit_depth, true, true);
  } catch (const Json::exception& error) {
    throw Error{error.what()};
  }
}

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace clpc::devices
