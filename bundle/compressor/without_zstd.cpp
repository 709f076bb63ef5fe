// For a build that has no libzstd. What is compressed already stays so, and is still read.
#include "bundle/compressor/compressor.hpp"

namespace clpc::bundle {

Payload compressed(const Payload& payload) {
  return payload;
}

}  // namespace clpc::bundle
