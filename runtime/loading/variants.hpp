// Choosing among a bundle's variants.
#pragma once

#include "bundle/contents.hpp"
#include "clpc/options.hpp"

namespace clpc::detail {

/// The first of the variants that were built with the most of the options' definitions. If the
/// device has a default of its own, the nearest to that among them.
///
/// `launchers` is null, or the digest of the signatures that the variant must have. Further lines
/// of it are `NAME=VALUE`: the definitions that hold where the options do not give others. Throws
/// if no variant has those signatures, or if the options name one that has others.
const bundle::Variant& choose_variant(const bundle::Contents& contents, const char* launchers,
                                      const Options& options, cl_device_id device);

}  // namespace clpc::detail
