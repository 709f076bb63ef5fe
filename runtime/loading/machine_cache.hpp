// The machine code that a driver made of a program in an earlier run.
#pragma once

#include <string>

#include "base/store/store.hpp"
#include "runtime/loading/build.hpp"

namespace clpc::detail {

struct CachedProgram {
  bundle::Image image;
  /// The kind of the image that it was built from.
  bundle::ImageKind origin = bundle::ImageKind::source;
  /// It was built for no launchers, and so may have other signatures.
  bool is_unchecked = false;
};

/// The one entry for a program, its options and a driver.
class MachineCache {
 public:
  /// Why the cache must not be used; empty if it may.
  static std::string objection(const LiveDevice& device);
  static std::string objection(const Request& request);

  /// `program` is any bytes that change with all that the driver is given.
  MachineCache(const std::string& program, const LiveDevice& device);
  explicit MachineCache(const Request& request);

  /// Nothing if there is no entry. Throws if there is one, and it cannot be used.
  std::optional<CachedProgram> find() const;

  /// These give the reason if they could not store it. The second takes the driver's binary for the
  /// image's payload.
  std::string keep(const CachedProgram& cached) const;
  std::string keep(CachedProgram cached, cl_program program) const;

  void forget() const { store_.erase(key_); }

 private:
  const LiveDevice& device_;
  base::Store store_;
  std::string key_;
};

}  // namespace clpc::detail
