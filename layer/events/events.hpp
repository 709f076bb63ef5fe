// The variables that steer the layer, and what it tells the command that started it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clpc::layer {

namespace variable {
inline constexpr const char* record = "CLPC_RECORD";
inline constexpr const char* replay = "CLPC_REPLAY";
inline constexpr const char* strict = "CLPC_STRICT";
/// The real OpenCL library, where the layer stands in for it.
inline constexpr const char* loader = "CLPC_LAYER_LOADER";
/// A file to which each process appends its events.
inline constexpr const char* events = "CLPC_LAYER_EVENTS";
/// The user's, in decimal. Some applications set one of their own.
inline constexpr const char* umask = "CLPC_LAYER_UMASK";
/// A file with the packed description of the device to pose as.
inline constexpr const char* pose = "CLPC_LAYER_POSE";
/// Turns verifying on, with this tolerance in units in the last place.
inline constexpr const char* verify = "CLPC_LAYER_VERIFY";
/// A file with the packed settings of the sanitizer.
inline constexpr const char* sanitize = "CLPC_LAYER_SANITIZE";
}  // namespace variable

/// A recording of this name, beside the layer's library, is replayed with no variable set.
inline constexpr const char* shipped_folder = "clpc-kernels";

enum class EventKind : std::uint8_t {
  started,
  recorded,
  /// The program cannot be recorded, and is left to the driver.
  not_recorded,
  /// It could be, but the folder cannot be written.
  not_written,
  warning,
  from_binary,
  served,
  missed,
  /// The driver may compile for this launch, though the program was served.
  unprepared_launch,
  /// The driver that stands in for a posed device cannot run the kernel.
  not_run,
  /// The sanitizer has run a launch, found a fault, or had to leave something out.
  checked,
  fault,
  not_checked,
  /// From here on: one launch was compared with the source's, or could not be.
  same,
  different,
  unrepeatable,
  not_compared,
};

struct Event {
  EventKind kind = EventKind::started;
  /// Empty if the program has none.
  std::string key = {};
  /// The image that was served, the reason for a failure, or a launch.
  std::string detail = {};
  std::vector<std::string> kernels = {};
  /// The device's name.
  std::string device = {};

  /// For a program that was served: from which recording, if not from the cache, and how long that
  /// took.
  std::string folder = {};
  std::uint64_t microseconds = 0;

  /// For a miss.
  std::string key_in_format_1 = {};
  std::string nearest = {};
  std::string difference = {};

  /// For a launch that was compared.
  std::uint64_t source_nanoseconds = 0;
  std::uint64_t image_nanoseconds = 0;
  std::uint64_t largest_ulp = 0;

  /// For a fault, packed.
  std::string observation = {};

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.kind, self.key, self.detail, self.kernels, self.device, self.folder,
          self.microseconds, self.key_in_format_1, self.nearest, self.difference,
          self.source_nanoseconds, self.image_nanoseconds, self.largest_ulp, self.observation);
  }

  /// For a log.
  std::string text() const;
};

/// To be appended with one write.
std::string write_event(const Event& event);
std::vector<Event> read_events(std::string_view bytes);

}  // namespace clpc::layer
