#include "layer/hooks/setup.hpp"

#include <fcntl.h>

#include <filesystem>

#include "base/files.hpp"
#include "base/log.hpp"
#include "base/packing.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"

namespace clpc::layer {
namespace {

std::string absolute_path(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::absolute(path, ignored);
}

Settings read_settings() {
  Settings read;
  read.record = absolute_path(base::trusted_environment(variable::record));
  if (const std::string mask = base::environment(variable::umask); !mask.empty()) {
    read.umask = static_cast<unsigned>(std::strtoul(mask.c_str(), nullptr, 10));
  }
  const std::string folders = base::trusted_environment(variable::replay);
  read.replays = !folders.empty();
  for (const std::string& folder : base::split(folders, ":")) {
    read.folders.push_back(absolute_path(folder));
  }
  read.is_strict = read.replays && base::environment(variable::strict) == "1";
  read.events = base::trusted_environment(variable::events);
  if (const std::string path = base::trusted_environment(variable::pose); !path.empty()) {
    try {
      read.pose = base::unpack<devices::Description>(base::read_file(path));
    } catch (const Error&) {
      read.record.clear();  // The command that started this process has ended.
    }
  }
  if (const std::string ulp = base::environment(variable::verify); !ulp.empty() && read.replays) {
    read.tolerance = std::strtoull(ulp.c_str(), nullptr, 10);
  }
  if (const std::string path = base::trusted_environment(variable::sanitize); !path.empty()) {
    try {
      read.sanitizer = base::unpack<sanitizer::Settings>(base::read_file(path));
    } catch (const Error&) {
      return read;  // The command that started this process has ended.
    }
    // It must see the driver's own programs.
    read.sanitizes = true;
    read.replays = false;
    read.tolerance.reset();
    read.record.clear();
  }
  return read;
}

}  // namespace

const Settings& settings() {
  static const Settings& all = *new Settings{read_settings()};
  return all;
}

void report(const Event& event) {
  base::log("layer: " + event.text());
  // Opened each time, since programs close what they do not know. One write keeps an event whole.
  if (const int file = open(settings().events.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
      file >= 0) {
    const std::string bytes = write_event(event);
    [[maybe_unused]] const auto written = write(file, bytes.data(), bytes.size());
    close(file);
  }
}

}  // namespace clpc::layer
