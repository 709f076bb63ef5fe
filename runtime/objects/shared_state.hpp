#pragma once

#include <atomic>

#include "clpc/handle.hpp"
#include "format/contents.hpp"

namespace clpc::detail {

/// The base of a state that `Handle`s share. It starts with one reference.
struct Counted {
  std::atomic<std::size_t> references{1};
};

struct BundleState : Counted {
  explicit BundleState(format::Contents read) : contents{std::move(read)} {}
  format::Contents contents;
};

}  // namespace clpc::detail
