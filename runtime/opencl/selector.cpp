#include "opencl/selector.hpp"

#include <algorithm>

#include "objects/message.hpp"
#include "opencl/api.hpp"
#include "system/text.hpp"

namespace clpc::detail {
namespace {

/// Short names that drivers do not use for themselves.
constexpr std::pair<const char*, const char*> aliases[] = {
    {"advanced micro devices", "amd"},
    {"portable computing language", "pocl"},
};

constexpr const char* forms =
    "cpu, gpu, accelerator, PLATFORM:DEVICE, vendor=TEXT, platform=TEXT or name=TEXT, joined by +";

bool mentions(const std::string& text, const std::string& part) {
  const std::string lower = lower_case(text);
  return contains(lower, part) ||
         std::any_of(std::begin(aliases), std::end(aliases), [&](const auto& alias) {
           return part == alias.second && contains(lower, alias.first);
         });
}

bool is_position(const std::string& text) {
  return split(text, ":").size() == 2 && std::count(text.begin(), text.end(), ':') == 1 &&
         text.find_first_not_of("0123456789:") == std::string::npos;
}

std::string position(const DeviceSummary& device) {
  return message({device.platform_index, ":", device.device_index});
}

bool is_better(const DeviceSummary& left, const DeviceSummary& right) {
  // A simulator that claims every type is no GPU to prefer.
  const auto merit = [](const DeviceSummary& device) {
    return std::pair{device.types == "gpu", device.compute_units};
  };
  return merit(left) > merit(right);
}

}  // namespace

Selector::Selector(std::string text) : text_{std::move(text)} {
  for (const std::string& piece : split(lower_case(text_), "+")) {
    const std::string word = trimmed(piece);
    const std::size_t equals = word.find('=');
    Condition condition{"", word};
    if (equals != std::string::npos) {
      condition = {trimmed(word.substr(0, equals)), trimmed(word.substr(equals + 1))};
      if (condition.value.empty() || condition.key.empty() ||
          !has_word("vendor platform name", condition.key)) {
        throw_error(
            {"'", word, "' in the device selector '", text_, "' is not valid: use ", forms});
      }
    } else if (word == "cpu" || word == "gpu" || word == "accelerator") {
      condition.key = "type";
    } else if (is_position(word)) {
      condition.key = "position";
    }
    conditions_.push_back(std::move(condition));
  }
}

bool Selector::holds(const Condition& condition, const DeviceSummary& device) {
  if (condition.key == "type") {
    return has_word(device.types, condition.value);
  }
  if (condition.key == "position") {
    return position(device) == condition.value;
  }
  const auto in = [&](const char* key, const std::string& text) {
    return (condition.key.empty() || condition.key == key) && mentions(text, condition.value);
  };
  return in("name", device.name) || in("platform", device.platform_name) ||
         in("vendor", device.vendor) || in("vendor", device.platform_vendor);
}

std::vector<std::size_t> Selector::rank(const std::vector<DeviceSummary>& devices) const {
  std::vector<std::size_t> ranked;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const auto fits = [&](const Condition& condition) { return holds(condition, devices[i]); };
    if (devices[i].available && std::all_of(conditions_.begin(), conditions_.end(), fits)) {
      const auto worse = std::find_if(ranked.begin(), ranked.end(), [&](std::size_t other) {
        return is_better(devices[i], devices[other]);
      });
      ranked.insert(worse, i);
    }
  }
  return ranked;
}

std::vector<std::size_t> Selector::require(const std::vector<DeviceSummary>& devices) const {
  std::vector<std::size_t> ranked = rank(devices);
  if (!ranked.empty()) {
    return ranked;
  }
  if (devices.empty()) {
    throw_error({"no OpenCL device was found.\n", install_advice}, CL_DEVICE_NOT_FOUND);
  }
  std::string list;
  for (const DeviceSummary& device : devices) {
    append(list,
           {"\n  ", position(device), "  ", device.name, " (", device.types, "; ", device.vendor,
            "; ", device.platform_name, device.available ? ")" : "; not available)"});
  }
  throw_error(
      {"no OpenCL device ", text_.empty() ? "is available" : message({"matches '", text_, "'"}),
       ". This machine has:", list},
      CL_DEVICE_NOT_FOUND);
}

}  // namespace clpc::detail
