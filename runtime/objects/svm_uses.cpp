#include "runtime/objects/svm_uses.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/this_process.hpp"
#include "runtime/objects/native_events.hpp"

namespace clpc::detail {
namespace {

using Launches = std::vector<Handle<cl_event>>;

struct Allocation {
  std::size_t size = 0;
  cl_command_queue own = nullptr;
  Launches launches = {};
  base::Origin origin = {};
};

struct Allocations {
  std::mutex mutex;
  /// Highest first, so that `lower_bound` finds the one that an address can be in.
  std::map<std::uintptr_t, Allocation, std::greater<>> by_start;
};

/// Never destroyed, since an `SvmBuffer` can be a global.
Allocations& allocations() {
  static Allocations& all = *new Allocations;
  return all;
}

std::uintptr_t address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

}  // namespace

void follow_svm(const void* start, std::size_t size, cl_command_queue own) {
  const std::lock_guard lock{allocations().mutex};
  allocations().by_start[address_of(start)] = {size, own};
}

void note_svm_use(const void* pointer, cl_command_queue queue, const Handle<cl_event>& launch) {
  const std::lock_guard lock{allocations().mutex};
  const auto found = allocations().by_start.lower_bound(address_of(pointer));
  if (found == allocations().by_start.end() || found->second.own == queue ||
      address_of(pointer) - found->first > found->second.size) {
    return;
  }
  Launches& launches = found->second.launches;
  launches.erase(launches.begin(), std::find_if_not(launches.begin(), launches.end(), has_ended));
  launches.push_back(launch);
}

std::optional<Launches> stop_following_svm(const void* start) {
  const std::lock_guard lock{allocations().mutex};
  auto entry = allocations().by_start.extract(address_of(start));
  if (entry.empty()) {
    return Launches{};  // Another plug-in's copy of the runtime made it.
  }
  Allocation& allocation = entry.mapped();
  return allocation.origin.is_inherited() ? std::nullopt
                                          : std::optional{std::move(allocation.launches)};
}

}  // namespace clpc::detail
