#include "runtime/loading/variants.hpp"

#include <tuple>

#include "base/text.hpp"
#include "clpc/error.hpp"
#include "runtime/opencl/live_device.hpp"

namespace clpc::detail {
namespace {

using bundle::Variant;

template <class Definition>
bool has(const Variant& variant, const Definition& wanted) {
  for (const bundle::Setting& definition : variant.definitions) {
    if (definition.name == wanted.name && definition.value == wanted.value) {
      return true;
    }
  }
  return false;
}

std::size_t count_met(const Variant& variant, const Options& asked) {
  std::size_t count = 0;
  for (const Options::Definition& definition : asked.definitions()) {
    count += has(variant, definition) ? 1 : 0;
  }
  return count;
}

/// `lines` are the launchers' digest and then their NAME=VALUE, with a line end after each.
std::size_t count_defaults_met(const Variant& variant, const std::string& lines) {
  std::size_t count = 0;
  for (const bundle::Setting& definition : variant.definitions) {
    count += base::contains(lines, "\n" + definition.name + "=" + definition.value + "\n") ? 1 : 0;
  }
  return count;
}

/// Whether `variant` is what the options make of `chosen`.
bool results_from(const Variant& variant, const Variant& chosen, const Options& asked) {
  std::size_t kept = 0;
  for (const bundle::Setting& definition : chosen.definitions) {
    bool overridden = false;
    for (const Options::Definition& other : asked.definitions()) {
      overridden = overridden || other.name == definition.name;
    }
    if (!overridden && !has(variant, definition)) {
      return false;
    }
    kept += overridden ? 0 : 1;
  }
  const std::size_t count = asked.definitions().size();
  return count_met(variant, asked) == count && variant.definitions.size() == kept + count;
}

/// The source image would refuse to build too, but only after compiling, and with less to say.
void refuse_other_types(const bundle::Contents& contents, const Variant& chosen,
                        const Options& asked) {
  for (const Variant& variant : contents.variants) {
    if (variant.interface_digest != chosen.interface_digest &&
        results_from(variant, chosen, asked)) {
      std::string text;
      for (const Options::Definition& definition : asked.definitions()) {
        if (!has(chosen, definition)) {
          text += " " + definition.name + "=" + definition.value;
        }
      }
      throw Error{"with" + text + ", the kernels of '" + contents.name +
                      "' have other signatures than these launchers: use that variant's Program",
                  CL_INVALID_BUILD_OPTIONS};
    }
  }
}

/// That of the best image which is marked as a default and fits. Null if there is none.
const Variant* default_of(cl_device_id device, const bundle::Contents& contents) {
  const Variant* found = nullptr;
  const bundle::Image* best = nullptr;
  for (const Variant& variant : contents.variants) {
    for (const bundle::Image& image : variant.images) {
      const bool is_better = best == nullptr || image.kind < best->kind ||
                             (image.kind == best->kind && image.preference > best->preference);
      if (image.is_default && is_better && LiveDevice::of(device).objection_to(image).empty()) {
        found = &variant;
        best = &image;
      }
    }
  }
  return found;
}

std::size_t count_shared(const Variant& variant, const Variant* other) {
  std::size_t count = 0;
  for (const bundle::Setting& definition : variant.definitions) {
    count += other != nullptr && has(*other, definition) ? 1 : 0;
  }
  return count;
}

}  // namespace

const Variant& choose_variant(const bundle::Contents& contents, const char* launchers,
                              const Options& options, cl_device_id device) {
  const Variant* usual = default_of(device, contents);
  const std::string lines = std::string{launchers != nullptr ? launchers : ""} + "\n";
  const std::string_view digest{lines.data(), lines.find('\n')};
  const auto merit = [&](const Variant& variant) {
    return std::tuple{count_met(variant, options), count_defaults_met(variant, lines),
                      count_shared(variant, usual)};
  };
  const Variant* best = nullptr;
  for (const Variant& variant : contents.variants) {
    const bool fits = launchers == nullptr || variant.interface_digest == digest;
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
  if (launchers != nullptr && count_met(*best, options) != options.definitions().size()) {
    refuse_other_types(contents, *best, options);
  }
  return *best;
}

}  // namespace clpc::detail
