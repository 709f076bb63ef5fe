#include "runtime/loading/verification.hpp"

#include "base/log.hpp"
#include "base/this_process.hpp"
#include "clpc/error.hpp"

namespace clpc::detail {

void offer_for_verifying(const std::string& name, cl_program loaded, const bundle::Image& image,
                         const Request& request) {
  if (image.kind == bundle::ImageKind::source || base::environment("CLPC_LAYER_VERIFY").empty()) {
    return;
  }
  const auto verify =
      reinterpret_cast<VerifyProgram>(api().clGetExtensionFunctionAddressForPlatform(
          request.device.platform(), verify_program_name));
  Built from_source;
  Built from_image;
  const Options options = Options{request.options}.build_options("-cl-kernel-arg-info");
  for (const bundle::Image& source : request.variant.images) {
    try {
      if (verify != nullptr && source.kind == bundle::ImageKind::source &&
          request.device.objection_to(source).empty()) {
        from_image = build_image(image, request);
        from_source =
            build_image(source, {request.variant, options, request.context, request.device});
        break;
      }
    } catch (const Error& error) {
      base::log(name + ": it cannot be verified: " + error.what());
    }
  }
  if (verify != nullptr) {
    verify(name.c_str(), loaded, from_source.program.get(), from_image.program.get());
  }
}

}  // namespace clpc::detail
