#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "clpc/handle.hpp"
#include "clpc/options.hpp"

CLPC_BEGIN_HEADER

namespace clpc {

class Variant;

/// A program's interface and images. Copies are cheap and share the bytes. The index is checked
/// here, and each image when it is about to be loaded.
class Bundle {
 public:
  /// Reads in place: `data` must outlive the bundle and every program made from it.
  Bundle(const void* data, std::size_t size);

  /// Opens a `.clpb` file. Of its images, only those that get loaded are read.
  static Bundle open(const std::string& path);

  const std::string& name() const noexcept;

  /// Never empty. A program that was built without `--variant` has one.
  std::vector<Variant> variants() const;

  const detail::BundleState& state() const noexcept { return *state_.get(); }

 private:
  explicit Bundle(detail::BundleState* state);
  detail::Handle<detail::BundleState*> state_;
};

/// A program as it was built with one set of definitions.
class Variant {
 public:
  /// "T=double TILE=8": the definitions in which the bundle's variants differ.
  std::string name() const;
  /// Empty if it has no such definition.
  std::string value(const std::string& macro) const;
  /// Those with which a `Program` loads this variant.
  Options options() const;

  /// Whether the device has the extensions, the local memory and the work-group size that it needs,
  /// and takes one of its images. This builds none of them.
  bool fits(DeviceView device) const { return obstacle(device).empty(); }
  /// Why it does not fit, as in "it needs cl_khr_fp64, which the device lacks".
  std::string obstacle(DeviceView device) const;

 private:
  friend class Bundle;
  friend class Program;

  Variant(Bundle bundle, std::size_t index) : bundle_{std::move(bundle)}, index_{index} {}

  Bundle bundle_;
  std::size_t index_;
};

}  // namespace clpc

CLPC_END_HEADER
