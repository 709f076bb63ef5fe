// One of this machine's devices, whose driver runs only in child processes.
#pragma once

#include "tools/device/commands.hpp"
#include "tools/device/native_images.hpp"
#include "tools/device/survey.hpp"

namespace clpc::device_tool {

struct LocalDevice {
  devices::Description description;
  DeviceAddress address;
  unsigned timeout_seconds = 0;
  NativeSettings settings;

  /// In a job: loads the driver, to make an image. PoCL reads only once which forms to put in a
  /// binary, and that is a copy of its cache folder. So each image needs a process and a folder of
  /// its own.
  const detail::LiveDevice& open(const std::string& pocl_cache) const;

  /// Runs a job that gives packed images.
  std::vector<bundle::Image> make(const std::string& program_name, const process::Job& job,
                                  std::ostream& log) const;

  /// The driver's binary of a bundle's variant.
  bundle::Image build(const std::string& program_name, const bundle::Variant& variant,
                      std::ostream& log) const;

  /// Whether the driver takes a recording's image. Only Intel's can tell which GPUs one is for.
  bool loads(const bundle::Image& image) const;

  /// The driver's binary and, if that is NVIDIA's PTX, a cubin of it.
  std::vector<bundle::Image> with_cubin(const std::string& program_name,
                                        const bundle::Variant& variant, const bundle::Image& binary,
                                        std::ostream& log) const;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.description, self.address, self.timeout_seconds, self.settings);
  }
};

/// One for each model that the arguments select. The survey must outlive them.
std::vector<LocalDevice> choose_devices(const Survey& survey, const Arguments& arguments);

}  // namespace clpc::device_tool
