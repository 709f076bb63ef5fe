// The machine code that a driver made of a program in an earlier run.
#pragma once

#include <string>

#include "cache/store.hpp"
#include "loading/build.hpp"

namespace clpc::cache {

/// The name that a cached program has among images.
inline constexpr const char* cache_image = "cache";

struct CachedProgram {
  format::Image image;
  /// The kind of the image that it was built from.
  format::ImageKind origin = format::ImageKind::source;
};

/// The one entry for a program, its options and a driver.
class MachineCache {
 public:
  /// Why the cache must not be used for this request; empty if it may.
  static std::string objection(const detail::Request& request);

  explicit MachineCache(const detail::Request& request);

  /// False if there is no entry. Throws if there is one, and it cannot be used.
  bool find(CachedProgram& cached) const;

  /// Stores the program, which was built from that image. Gives the reason if it could not.
  std::string keep(const detail::Built& built, const format::Image& origin) const;

  /// Notes that the driver has loaded the entry and created its kernels, if the entry can be
  /// written.
  void mark_proven(const CachedProgram& cached) const;
  void forget() const { store_.erase(key_); }

 private:
  const detail::Request& request_;
  Store store_;
  std::string key_;
};

}  // namespace clpc::cache
