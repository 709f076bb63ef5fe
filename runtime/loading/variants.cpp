#include "loading/variants.hpp"

#include <algorithm>

#include "clpc/error.hpp"
#include "opencl/api.hpp"
#include "system/text.hpp"

namespace clpc::detail {
namespace {

using format::Variant;
using Definitions = std::vector<format::Setting>;

std::size_t count_met(const Variant& variant, const Definitions& wanted) {
  return static_cast<std::size_t>(std::count_if(wanted.begin(), wanted.end(), [&](const auto& one) {
    return std::count(variant.definitions.begin(), variant.definitions.end(), one) != 0;
  }));
}

/// The source image would refuse to build too, but only after compiling, and with less to say.
void refuse_other_types(const format::Contents& contents, const Variant& chosen,
                        const Definitions& asked) {
  Definitions result = asked;
  for (const format::Setting& definition : chosen.definitions) {
    if (std::none_of(asked.begin(), asked.end(),
                     [&](const auto& other) { return other.name == definition.name; })) {
      result.push_back(definition);
    }
  }
  for (const Variant& variant : contents.variants) {
    if (variant.interface_digest != chosen.interface_digest &&
        variant.definitions.size() == result.size() &&
        count_met(variant, result) == result.size()) {
      std::string text;
      for (const format::Setting& definition : asked) {
        text += count_met(chosen, {definition}) == 0
                    ? " " + definition.name + "=" + definition.value
                    : "";
      }
      throw Error{"with" + text + ", the kernels of '" + contents.name +
                      "' have other signatures than these launchers: use that variant's Program",
                  CL_INVALID_BUILD_OPTIONS};
    }
  }
}

}  // namespace

const Variant& choose_variant(const format::Contents& contents, const char* launchers,
                              const Options& options) {
  const std::vector<std::string> lines = split(launchers != nullptr ? launchers : "", "\n");
  Definitions defaults;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const std::size_t equals = lines[i].find('=');
    defaults.push_back({lines[i].substr(0, equals), lines[i].substr(equals + 1)});
  }
  Definitions asked;
  for (const Options::Definition& definition : options.definitions()) {
    asked.push_back({definition.name, definition.value});
  }

  const auto merit = [&](const Variant& variant) {
    return std::pair{count_met(variant, asked), count_met(variant, defaults)};
  };
  const Variant* best = nullptr;
  for (const Variant& variant : contents.variants) {
    const bool fits =
        launchers == nullptr || (!lines.empty() && variant.interface_digest == lines[0]);
    if (fits && (best == nullptr || merit(variant) > merit(*best))) {
      best = &variant;
    }
  }
  if (best == nullptr) {
    throw Error{
        "the kernels in the bundle '" + contents.name +
            "' have other signatures than these launchers: rebuild both from the same source",
        CL_INVALID_BINARY};
  }
  if (launchers != nullptr && count_met(*best, asked) != asked.size()) {
    refuse_other_types(contents, *best, asked);
  }
  return *best;
}

}  // namespace clpc::detail
