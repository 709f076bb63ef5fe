// One of this machine's devices, whose driver runs only in child processes.
#pragma once

#include "tools/device/commands.hpp"
#include "tools/device/native_images.hpp"
#include "tools/device/survey.hpp"

namespace clpc::device_tool {

struct LocalDevice {
  using Maker =
      std::function<std::vector<bundle::Image>(const detail::LiveDevice&, std::ostream& log)>;

  devices::Description description;
  DeviceAddress address;
  std::chrono::seconds time_limit;
  NativeSettings settings;

  /// PoCL reads only once which forms to put in a binary, and that is a copy of its cache folder.
  /// So each image needs a process and a folder of its own.
  std::vector<bundle::Image> make(const std::string& program_name,
                                  const process::ScratchFolder& pocl_cache, const Maker& maker,
                                  std::ostream& log) const;

  /// Whether the driver takes a recording's image. Only Intel's can tell which GPUs one is for.
  bool loads(const bundle::Image& image) const;

  /// The driver's binary and, if that is NVIDIA's PTX, a cubin of it.
  std::vector<bundle::Image> with_cubin(const std::string& program_name,
                                        const bundle::Variant& variant, const bundle::Image& binary,
                                        std::ostream& log) const;
};

/// One for each model that the arguments select. The survey must outlive them.
std::vector<LocalDevice> choose_devices(const Survey& survey, const Arguments& arguments);

}  // namespace clpc::device_tool
