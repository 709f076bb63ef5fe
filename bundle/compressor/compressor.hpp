// Kept apart from the writer, so that the runtime has no need of zstd's encoder.
#pragma once

#include "bundle/contents.hpp"

namespace clpc::bundle {

/// The same payload if it is compressed already, or would gain too little.
Payload compressed(const Payload& payload);

/// The bundle's bytes in that format, with its payloads compressed if the format allows it.
std::string write_as(Format format, Contents contents);

}  // namespace clpc::bundle
