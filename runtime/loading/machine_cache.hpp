// The machine code that a driver made of a program in an earlier run.
#pragma once

#include <string>

#include "base/store/store.hpp"
#include "runtime/loading/build.hpp"

namespace clpc::detail {

/// Asking PoCL for a binary makes it compile every kernel, which takes longer than the build did.
/// NVIDIA's binary is PTX, which it would compile again.
bool caches_by_itself(const LiveDevice& device);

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
  /// Why the cache must not be used for this request; empty if it may.
  static std::string objection(const Request& request);

  explicit MachineCache(const Request& request);

  /// False if there is no entry. Throws if there is one, and it cannot be used.
  bool find(CachedProgram& cached) const;

  /// Stores the program, which was built from that image. Gives the reason if it could not.
  std::string keep(const Built& built, const bundle::Image& origin) const;

  /// Notes that the driver has loaded the entry and created its kernels, if the entry can be
  /// written.
  void mark_proven(const CachedProgram& cached) const;
  void forget() const { store_.erase(key_); }

 private:
  const Request& request_;
  base::Store store_;
  std::string key_;
};

}  // namespace clpc::detail
