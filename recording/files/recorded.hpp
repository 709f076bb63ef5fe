// One program of a recording, as plain data. docs/recording-format.md describes its files.
#pragma once

#include <set>
#include <tuple>

#include "clpc/error.hpp"
#include "devices/description.hpp"
#include "recording/answers.hpp"
#include "recording/recipe.hpp"

namespace clpc::layer {

inline constexpr unsigned recording_format = 1;
inline constexpr std::size_t max_notes_size = std::size_t{16} << 20;
inline constexpr std::size_t max_ranges = 256;

struct Range {
  std::vector<std::uint64_t> global;
  /// Empty if the driver chose.
  std::vector<std::uint64_t> local;
  bool has_offset = false;

  bool operator<(const Range& other) const {
    return std::tie(global, local, has_offset) <
           std::tie(other.global, other.local, other.has_offset);
  }
};

/// By kernel.
using Ranges = std::map<std::string, std::set<Range>>;

struct RecordedDevice {
  devices::Description description;
  bundle::Answers answers;
};

struct Recorded {
  bundle::Recipe recipe;
  std::vector<RecordedDevice> devices;
  Ranges ranges = {};

  /// Null unless it was recorded on that model of device, under that driver.
  const RecordedDevice* find(const devices::Description& device) const;
  /// Adds the other's devices and ranges.
  void absorb(const Recorded& other);
};

struct NewerFormat : Error {
  using Error::Error;
};

/// The `.json` file, which has all but the units' texts.
std::string write_notes(const Recorded& program);
/// Throws `Error` on any bytes that are not such a file.
Recorded read_notes(std::string_view text);

}  // namespace clpc::layer
