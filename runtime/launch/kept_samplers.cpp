#include "runtime/launch/kept_samplers.hpp"

#include <list>
#include <mutex>

#include "runtime/objects/native_events.hpp"

namespace clpc::detail {
namespace {

struct Use {
  Handle<cl_sampler> sampler;
  Handle<cl_event> launch;
};

struct Uses {
  std::mutex mutex;
  std::list<Use> oldest_first;
};

/// Never destroyed, since a global's destructor may launch.
Uses& uses() {
  static Uses& all = *new Uses;
  return all;
}

}  // namespace

void keep_sampler(cl_sampler sampler, const Handle<cl_event>& launch) {
  const std::lock_guard lock{uses().mutex};
  std::list<Use>& kept = uses().oldest_first;
  kept.push_back({Handle<cl_sampler>::share(sampler), launch});
  // Asking about every launch each time would take quadratic time on a long queue.
  while (!kept.empty() && has_ended(kept.front().launch)) {
    kept.pop_front();
  }
}

// NOLINTNEXTLINE(bugprone-exception-escape): `api()` cannot fail once an object exists.
void release_unused_samplers() noexcept {
  const std::lock_guard lock{uses().mutex};
  uses().oldest_first.remove_if([](const Use& use) { return has_ended(use.launch); });
}

}  // namespace clpc::detail
