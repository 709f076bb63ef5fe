#pragma once

#include <cstddef>
#include <string>

#include "clpc/handle.hpp"

namespace clpc {

/// A program's interface and images. Copies are cheap and share the bytes. The index is checked
/// here, and each image when it is about to be loaded.
class Bundle {
 public:
  /// Reads in place: `data` must outlive the bundle and every program made from it.
  Bundle(const void* data, std::size_t size);

  /// Opens a `.clpb` file. Of its images, only those that get loaded are read.
  static Bundle open(const std::string& path);

  const std::string& name() const noexcept;

  const detail::BundleState& state() const noexcept { return *state_.get(); }

 private:
  explicit Bundle(detail::BundleState* state);
  detail::Handle<detail::BundleState*> state_;
};

}  // namespace clpc
