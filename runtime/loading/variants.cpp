#include "loading/variants.hpp"

#include "clpc/error.hpp"
#include "opencl/api.hpp"

namespace clpc::detail {

const format::Variant& choose_variant(const format::Contents& contents,
                                      const char* interface_digest, const Options& /*options*/) {
  for (const format::Variant& variant : contents.variants) {
    if (interface_digest == nullptr || variant.interface_digest == interface_digest) {
      return variant;
    }
  }
  throw Error{"the kernels in the bundle '" + contents.name +
                  "' have other signatures than these launchers: rebuild both from the same source",
              CL_INVALID_BINARY};
}

}  // namespace clpc::detail
