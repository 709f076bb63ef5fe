// The variables that steer the layer, and what it tells `clpc record` and `clpc replay`.
#pragma once

#include <string>
#include <vector>

namespace clpc::layer {

namespace variable {
inline constexpr const char* record = "CLPC_RECORD";
inline constexpr const char* replay = "CLPC_REPLAY";
inline constexpr const char* strict = "CLPC_STRICT";
/// The real `libOpenCL.so.1`, where the layer stands in for it.
inline constexpr const char* loader = "CLPC_LAYER_LOADER";
/// A file to which each process appends its events.
inline constexpr const char* events = "CLPC_LAYER_EVENTS";
}  // namespace variable

struct Event {
  /// "started", "recorded", "not recorded", "from a binary", "served" or "missed".
  std::string kind;
  /// Empty if the program has none.
  std::string key = {};
  /// The image that was served, or the reason for a failure.
  std::string detail = {};
};

/// One line.
std::string write_event(const Event& event);
/// Skips what a killed process left unfinished.
std::vector<Event> read_events(const std::string& lines);

}  // namespace clpc::layer
