#include "runtime/opencl/live_device.hpp"

#include <map>

#include "base/text.hpp"
#include "clpc/error.hpp"
#include "devices/fit.hpp"

namespace clpc::detail {

std::string platform_text(cl_platform_id platform, cl_platform_info property) {
  return base::trimmed(query_bytes(api().clGetPlatformInfo, platform, property).c_str());
}

const LiveDevice& LiveDevice::of(cl_device_id device) {
  // Never destroyed, so that a global program can use them while the process exits.
  static auto& mutex = *new std::mutex;
  static auto& known = *new std::map<cl_device_id, const LiveDevice*>;
  if (device == nullptr) {
    throw Error{"the device is null", CL_INVALID_DEVICE};
  }
  const std::lock_guard lock{mutex};
  const LiveDevice*& entry = known[device];
  if (entry == nullptr) {
    entry = new LiveDevice{device};
    // A released sub-device's handle could come back as another device.
    api().clRetainDevice(device);
  }
  return *entry;
}

LiveDevice::LiveDevice(cl_device_id device) : native_{device} {
  if (api().clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                            static_cast<void*>(&platform_), nullptr) != CL_SUCCESS) {
    throw Error{"the driver does not know the device", CL_INVALID_DEVICE};
  }
  static_cast<Description&>(*this) = devices::describe(asker());
  has_svm = has_svm && api().clSVMAlloc != nullptr;
}

devices::Ask LiveDevice::asker() const {
  return [this](std::uint32_t property) -> std::optional<std::string> {
    if (property == CL_DEVICE_EXECUTION_CAPABILITIES) {
      // Wine crashes when it is asked for the size of this one.
      std::string bytes(sizeof(cl_device_exec_capabilities), '\0');
      const cl_int status =
          api().clGetDeviceInfo(native_, property, bytes.size(), bytes.data(), nullptr);
      return status == CL_SUCCESS ? std::optional{bytes} : std::nullopt;
    }
    return devices::is_about_platform(property)
               ? query_if_known(api().clGetPlatformInfo, platform_, property)
               : query_if_known(api().clGetDeviceInfo, native_, property);
  };
}

std::string LiveDevice::objection_to(const bundle::Image& image) const {
  return devices::objection_to(image, *this, [this](const auto& option, const auto& expression) {
    return holds_in_compiler(option, expression);
  });
}

bool LiveDevice::holds_in_compiler(const std::string& option, const std::string& expression) const {
  // Two kernels rather than an #error, which some drivers would print.
  const std::string source =
      "#if " + expression + "\nkernel void yes(void) {}\n#else\nkernel void no(void) {}\n#endif\n";
  const char* start = source.c_str();
  const auto program = Handle<cl_program>::adopt(
      api().clCreateProgramWithSource(shared_context(), 1, &start, nullptr, nullptr));
  return program.get() != nullptr &&
         api().clBuildProgram(program.get(), 1, &native_, option.c_str(), nullptr, nullptr) ==
             CL_SUCCESS &&
         base::trimmed(query_bytes(api().clGetProgramInfo, program.get(),
                                   cl_program_info{CL_PROGRAM_KERNEL_NAMES})) == "yes";
}

cl_context LiveDevice::shared_context() const {
  const std::lock_guard lock{mutex_};
  if (context_ == nullptr) {
    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform()), 0};
    cl_int status = CL_SUCCESS;
    cl_context context = api().clCreateContext(properties, 1, &native_, nullptr, nullptr, &status);
    if (status != CL_SUCCESS) {
      fail(status, "create a context on '" + name + "'");
    }
    context_ = context;
  }
  return context_;
}

}  // namespace clpc::detail
