#include "loading/load.hpp"

#include "clpc/error.hpp"
#include "loading/conditions.hpp"
#include "loading/log.hpp"
#include "system/text.hpp"

namespace clpc::detail {
namespace {

/// Why the caller's options rule out every image but the source; empty if they do not.
std::string unmet_option(const Request& request) {
  for (const Options::Definition& definition : request.options.definitions()) {
    if (!was_built_with(request.variant, definition)) {
      return "it was not built with " + definition.name + "=" + definition.value;
    }
  }
  for (const std::string& option : request.options.driver_options()) {
    if (option != "-w" && !has_word(request.variant.options, option)) {
      return "it was not built with " + option;
    }
  }
  return {};
}

std::string objection(const format::Image& image, const Request& request) {
  const bool by_option = !request.options.image().empty();
  const std::string only = by_option ? request.options.image() : environment("CLPC_IMAGE");
  if (!starts_with(image.name, only)) {
    return (by_option ? "the options ask for '" : "CLPC_IMAGE asks for '") + only + "'";
  }
  const std::string unmet = image.kind == format::ImageKind::source ? "" : unmet_option(request);
  return unmet.empty() ? objection_to(image, request.device) : unmet;
}

std::string list_reasons(const std::vector<Skipped>& skipped) {
  std::string text = skipped.empty() ? " it has no image" : "";
  for (const Skipped& each : skipped) {
    text += "\n  " + each.image + ": " + join(split(each.reason, "\n"), "\n    ");
  }
  return text;
}

}  // namespace

Loaded load_best(const std::string& program_name, const Request& request) {
  Loaded loaded;
  cl_int status = CL_INVALID_BINARY;
  for (const format::Image& image : request.variant.images) {
    std::string reason = objection(image, request);
    if (reason.empty()) {
      try {
        loaded.built = build_image(image, request);
        loaded.image = image.name;
        loaded.kind = image.kind;
        log(program_name + ": loaded " + image.name);
        return loaded;
      } catch (const Error& error) {
        reason = error.what();
        status = error.status() != CL_SUCCESS ? error.status() : status;
      }
    }
    log(program_name + ": passed over " + image.name + ": " + reason);
    loaded.skipped.push_back({image.name, std::move(reason)});
  }
  throw Error{"cannot load the program '" + program_name + "' on '" +
                  request.device.text(CL_DEVICE_NAME) + "':" + list_reasons(loaded.skipped),
              status};
}

}  // namespace clpc::detail
