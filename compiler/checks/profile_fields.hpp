#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "frontend/environment.hpp"
#include "process/failure.hpp"
#include "system/text.hpp"

namespace clpc::compiler::checks {

/// Reads the fields of one profile, and names the one that is missing or wrong.
class Fields {
 public:
  using json = nlohmann::json;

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

  void read_macros(Environment& environment) const {
    const json macros = object_.value("macros", json::object());
    for (const auto& [name, value] :
         expect(macros, &json::is_object, "macros", "an object").items()) {
      const std::string text = value.is_string()      ? value.get<std::string>()
                               : value.is_primitive() ? value.dump()
                                                      : "\n";
      if (!detail::is_identifier(name) || text.find_first_of("\r\n") != std::string::npos) {
        throw process::setup_failure("its macro '" + name +
                                     "' is not a name with one line of text");
      }
      environment.macros[name] = value.is_null() ? std::nullopt : std::optional{text};
    }
  }

 private:
  static const json& expect(const json& value, bool (json::*test)() const noexcept, const char* key,
                            const char* kind) {
    if (!(value.*test)()) {
      throw process::setup_failure(fmt::format("its '{}' is not {}", key, kind));
    }
    return value;
  }

  static void expect(json&&, bool (json::*)() const noexcept, const char*, const char*) = delete;

  static std::uint64_t number_in(const json& value, const char* key) {
    return expect(value, &json::is_number_unsigned, key, "a whole number from 0 up");
  }

  const json& required(const char* key) const {
    if (!object_.contains(key)) {
      throw process::setup_failure(
          fmt::format("it has no '{}', and no 'base' to take it from", key));
    }
    return object_[key];
  }

  const json& object_;
};

}  // namespace clpc::compiler::checks
