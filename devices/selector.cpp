#include "devices/selector.hpp"

#include <algorithm>
#include <tuple>

#include "base/text.hpp"
#include "clpc/error.hpp"

namespace clpc::devices {
namespace {

/// Short names that drivers do not use for themselves.
constexpr std::pair<const char*, const char*> aliases[] = {
    {"advanced micro devices", "amd"},
    {"portable computing language", "pocl"},
};

constexpr int device_not_found = -1;

constexpr const char* forms =
    "cpu, gpu, accelerator, PLATFORM:DEVICE, vendor=TEXT, platform=TEXT or name=TEXT, joined by +";

bool mentions(const std::string& text, const std::string& part) {
  const std::string lower = base::lower_case(text);
  return base::contains(lower, part) ||
         std::any_of(std::begin(aliases), std::end(aliases), [&](const auto& alias) {
           return part == alias.second && base::contains(lower, alias.first);
         });
}

bool is_position(const std::string& text) {
  return base::split(text, ":").size() == 2 && std::count(text.begin(), text.end(), ':') == 1 &&
         text.find_first_not_of("0123456789:") == std::string::npos;
}

}  // namespace

Selector::Selector(std::string text) : text_{std::move(text)} {
  for (const std::string& piece : base::split(base::lower_case(text_), "+")) {
    const std::string word = base::trimmed(piece);
    const std::size_t equals = word.find('=');
    Condition condition{"", word};
    if (equals != std::string::npos) {
      condition = {base::trimmed(word.substr(0, equals)), base::trimmed(word.substr(equals + 1))};
      if (condition.value.empty() || condition.key.empty() ||
          !base::has_word("vendor platform name", condition.key)) {
        throw Error{"'" + word + "' in the device selector '" + text_ + "' is not valid: use " +
                    forms};
      }
    } else if (word == "cpu" || word == "gpu" || word == "accelerator") {
      condition.key = "type";
    } else if (is_position(word)) {
      condition.key = "position";
    }
    conditions_.push_back(std::move(condition));
  }
}

bool Selector::holds(const Condition& condition, const Description& device) {
  if (condition.key == "type") {
    return base::has_word(device.type, condition.value);
  }
  if (condition.key == "position") {
    return device.position == condition.value;
  }
  const auto in = [&](const char* key, const std::string& text) {
    return (condition.key.empty() || condition.key == key) && mentions(text, condition.value);
  };
  return in("name", device.name) || in("platform", device.platform_name) ||
         in("vendor", device.vendor) || in("vendor", device.platform_vendor);
}

std::vector<std::size_t> Selector::rank(const std::vector<Description>& devices) const {
  std::vector<std::size_t> ranked;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const auto fits = [&](const Condition& condition) { return holds(condition, devices[i]); };
    if (devices[i].available && std::all_of(conditions_.begin(), conditions_.end(), fits)) {
      ranked.push_back(i);
    }
  }
  const auto merit = [&](std::size_t i) {
    // A simulator that claims every type is no GPU to prefer.
    return std::tuple{devices[i].type == "gpu", devices[i].compute_units, devices.size() - i};
  };
  std::sort(ranked.begin(), ranked.end(),
            [&](std::size_t left, std::size_t right) { return merit(left) > merit(right); });
  return ranked;
}

std::vector<std::size_t> Selector::require(const std::vector<Description>& devices) const {
  std::vector<std::size_t> ranked = rank(devices);
  if (!ranked.empty()) {
    return ranked;
  }
  if (devices.empty()) {
    throw Error{std::string{"no OpenCL device was found.\n"} + install_advice, device_not_found};
  }
  std::string list;
  for (const Description& device : devices) {
    list += "\n  " + device.position + "  " + device.name + " (" + device.type + "; " +
            device.vendor + "; " + device.platform_name +
            (device.available ? ")" : "; not available)");
  }
  throw Error{"no OpenCL device " + (text_.empty() ? "is available" : "matches '" + text_ + "'") +
                  ". This machine has:" + list,
              device_not_found};
}

}  // namespace clpc::devices
