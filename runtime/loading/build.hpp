// Taking one image through the driver.
#pragma once

#include <string>
#include <vector>

#include "bundle/contents.hpp"
#include "clpc/options.hpp"
#include "runtime/opencl/live_device.hpp"

namespace clpc::detail {

/// The program to load, and where to.
struct Request {
  const bundle::Variant& variant;
  const Options& options;
  cl_context context;
  const LiveDevice& device;
  /// Lets a proven image's kernels wait for their first use. Creating them is a quarter of a
  /// load on Intel's runtime, and a third on NVIDIA's.
  bool defers_kernels = false;
  /// Without launchers, the source need not keep the signatures that they were made for.
  bool has_launchers = true;

  /// Those of the options that the variant was not built with.
  std::vector<Options::Definition> added_definitions() const;
};

/// What the machine's cache gives is an image of this name.
inline constexpr const char* cache_image = "cache";

/// The core function, or the extension's. Throws if there is neither.
decltype(Api::clCreateProgramWithIL) spirv_creator(const LiveDevice& device);

using DeviceList = std::vector<cl_device_id>;

/// The one way in which machine code gets to a driver, with a binary for each device. Throws with
/// the step that failed, and with the driver's log.
Handle<cl_program> load_binaries(cl_context context, const DeviceList& devices,
                                 const std::vector<std::string_view>& binaries,
                                 const std::string& options);

struct BuiltKernel {
  /// False for an optional kernel that is absent.
  bool exists = false;
  /// Null also for one that is deferred.
  Handle<cl_kernel> native;
};

struct Built {
  Handle<cl_program> program;
  /// In the order of the variant's kernels.
  std::vector<BuiltKernel> kernels;

  bool has_kernels() const;
};

/// Verifies the image, creates and builds the program, and creates its kernels: some drivers report
/// success for an image that they did not understand, and give an empty program. Throws with the
/// step that failed, and with the driver's log.
Built build_image(const bundle::Image& image, const Request& request);

/// Throws with the kernel's name.
Handle<cl_kernel> create_kernel(cl_program program, const std::string& name);

std::string build_log(cl_program program, cl_device_id device);

/// What `clCreateProgramWithBinary` takes to make this program again for the device.
std::string program_binary(cl_program program, cl_device_id device);

}  // namespace clpc::detail
