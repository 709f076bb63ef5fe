// One program of a recording, as plain data. docs/recording-format.md describes its files.
#pragma once

#include <functional>

#include "clpc/error.hpp"
#include "devices/description.hpp"
#include "recording/answers.hpp"
#include "recording/ranges.hpp"
#include "recording/recipe.hpp"

namespace clpc::recording {

inline constexpr unsigned latest_format = 2;
inline constexpr std::size_t max_notes_size = std::size_t{16} << 20;

struct RecordedDevice {
  devices::Description description;
  std::vector<KernelAnswers> kernels = {};
  /// What the driver returned, if it refused the program.
  std::int32_t status = 0;
  /// Another driver stood in for this device, so `kernels` are not its own.
  bool is_posed = false;
  std::uint64_t build_milliseconds = 0;
  /// What NVIDIA's driver made of the program.
  std::string ptx = {};
};

struct Recorded {
  Recipe recipe;
  std::vector<RecordedDevice> devices;
  Ranges ranges = {};

  /// Null unless it was recorded on that model of device, under that driver.
  const RecordedDevice* find(const devices::Description& device) const;
  /// Adds the other's devices and ranges.
  void absorb(const Recorded& other);

  /// On any device.
  std::vector<std::string> kernel_names() const;
  bool has_failed() const;
  bool has_succeeded() const;
};

struct NewerFormat : Error {
  using Error::Error;
};

/// The `.json` file names each text. These give a text's name, and a name's text.
using NameOfText = std::function<std::string(const std::string& text, const char* extension)>;
using TextOfName = std::function<std::string(const std::string& name)>;

/// Format 1 names no texts.
std::string write_notes(const Recorded& program, const NameOfText& name_of);
/// Throws `Error` on any bytes that are not such a file.
Recorded read_notes(std::string_view notes, const TextOfName& text_of);

/// Ranges are first added to a file of their own, a line for each.
std::string range_line(const std::string& kernel, const Range& range);
/// Skips a line that a killed process left unfinished.
Ranges read_range_lines(const std::string& lines);

}  // namespace clpc::recording
