#include "layer/hooks/setup.hpp"

#include "base/files.hpp"
#include "base/library.hpp"
#include "base/log.hpp"
#include "base/packing.hpp"
#include "base/paths.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"

#include <cstring>

namespace clpc::layer {
namespace {

/// The folder of that name beside this library. Empty if there is none, or if a command or a
/// variable has other work for the layer.
std::string shipped_kernels(const Settings& asked) {
  if (!asked.events.empty() || !asked.record.empty()) {
    return {};
  }
  const std::string library = base::absolute_path(base::library_with(&next));
  const std::string folder = base::path_under(base::parent_of(library), shipped_folder);
  return base::is_folder(folder) ? folder : "";
}

Settings read_settings() {
  Settings read;
  read.record = base::absolute_path(base::trusted_environment(variable::record));
  if (const std::string mask = base::environment(variable::umask); !mask.empty()) {
    read.umask = static_cast<unsigned>(std::strtoul(mask.c_str(), nullptr, 10));
  }
  const std::string folders = base::trusted_environment(variable::replay);
  read.replays = !folders.empty();
  for (const std::string& folder : base::split(folders, base::system::list_separator)) {
    read.folders.push_back(base::absolute_path(folder));
  }
  read.events = base::trusted_environment(variable::events);
  if (const std::string folder = shipped_kernels(read); !folder.empty()) {
    read.replays = true;
    read.folders.push_back(folder);
  }
  read.is_strict = read.replays && base::environment(variable::strict) == "1";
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
  // Opened each time, since programs close what they do not know.
  base::append_whole(settings().events, write_event(event));
}

std::string joined_source(cl_uint count, const char** texts, const size_t* sizes) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    source.append(texts[i], sizes != nullptr && sizes[i] != 0 ? sizes[i] : std::strlen(texts[i]));
  }
  return source;
}

}  // namespace clpc::layer
