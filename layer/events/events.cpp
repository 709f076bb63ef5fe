#include "layer/events/events.hpp"

#include "base/packing.hpp"

namespace clpc::layer {
namespace {

/// In the order of `EventKind`.
constexpr const char* kind_names[] = {"started",
                                      "recorded",
                                      "not recorded",
                                      "not written",
                                      "warning",
                                      "from a binary",
                                      "served",
                                      "missed",
                                      "not precompiled for a launch",
                                      "not run",
                                      "checked",
                                      "a fault",
                                      "not checked",
                                      "the same as from source",
                                      "different from source",
                                      "unrepeatable",
                                      "not compared"};

}  // namespace

std::string Event::text() const {
  return kind_names[static_cast<std::size_t>(kind)] + (key.empty() ? "" : " " + key) +
         (kernels.size() == 1 ? " (" + kernels[0] + ")" : "") +
         (detail.empty() ? "" : ": " + detail) + (difference.empty() ? "" : "; " + difference);
}

std::string write_event(const Event& event) {
  return base::pack(event);
}

std::vector<Event> read_events(std::string_view bytes) {
  std::vector<Event> events;
  while (!bytes.empty()) {
    base::packing::read(bytes, events.emplace_back());
  }
  return events;
}

}  // namespace clpc::layer
