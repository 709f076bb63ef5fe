#pragma once

#include <atomic>

#include "bundle/contents.hpp"
#include "clpc/handle.hpp"

namespace clpc::detail {

/// The base of a state that `Handle`s share. It starts with one reference.
struct Counted {
  std::atomic<std::size_t> references{1};
};

struct BundleState : Counted {
  explicit BundleState(bundle::Contents read) : contents{std::move(read)} {}
  bundle::Contents contents;
};

}  // namespace clpc::detail
