// Choosing among a bundle's variants.
#pragma once

#include "clpc/options.hpp"
#include "format/contents.hpp"

namespace clpc::detail {

/// The first variant or, with an `interface_digest`, the first that has those signatures.
const format::Variant& choose_variant(const format::Contents& contents,
                                      const char* interface_digest, const Options& options);

}  // namespace clpc::detail
