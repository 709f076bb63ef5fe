#include "base/text.hpp"
#include "bundle/definitions.hpp"
#include "clpc/bundle.hpp"
#include "devices/fit.hpp"
#include "runtime/objects/shared_state.hpp"
#include "runtime/opencl/live_device.hpp"
#include "source/image_text.hpp"

namespace clpc {

std::vector<Variant> Bundle::variants() const {
  std::vector<Variant> all;
  for (std::size_t i = 0; i < state().contents.variants.size(); ++i) {
    all.push_back({*this, i});
  }
  return all;
}

std::string Variant::name() const {
  const bundle::Contents& contents = bundle_.state().contents;
  return definitions_text(own_definitions(contents.variants[index_], contents));
}

std::string Variant::value(const std::string& macro) const {
  for (const bundle::Setting& definition : bundle_.state().contents.variants[index_].definitions) {
    if (definition.name == macro && definition.value != source::unused_value) {
      return definition.value;
    }
  }
  return {};
}

Options Variant::options() const {
  const bundle::Contents& contents = bundle_.state().contents;
  Options options;
  for (const bundle::Setting& definition : own_definitions(contents.variants[index_], contents)) {
    options.define(definition.name, definition.value);
  }
  return options;
}

std::string Variant::obstacle(DeviceView device) const {
  const bundle::Variant& variant = bundle_.state().contents.variants[index_];
  const detail::LiveDevice& live = detail::LiveDevice::of(device.native());
  const std::string unmet = unmet_need(variant, live);
  for (const bundle::Image& image : variant.images) {
    // Machine code was made for this very device. AMD's can pass the limit that the device reports.
    const bool is_proof =
        image.kind == bundle::ImageKind::machine_code && !base::starts_with(image.name, "native:");
    if ((unmet.empty() || is_proof) && live.objection_to(image).empty()) {
      return {};
    }
  }
  return unmet.empty() ? "it has no image for this device" : unmet;
}

}  // namespace clpc
