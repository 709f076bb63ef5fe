#include "layer/hooks/steps.hpp"

#include <algorithm>

#include "devices/drivers.hpp"
#include "recording/capture/capture.hpp"

namespace clpc::layer {
namespace {

DeviceList devices_in(const std::string& bytes) {
  DeviceList devices(bytes.size() / sizeof(cl_device_id));
  std::copy_n(bytes.data(), devices.size() * sizeof(cl_device_id),
              reinterpret_cast<char*>(devices.data()));
  return devices;
}

}  // namespace

DeviceList Step::devices(const DeviceList& all) const {
  if ((count == 0) != (list == nullptr) || (callback == nullptr && data != nullptr)) {
    return {};
  }
  DeviceList chosen;
  for (cl_device_id device : count == 0 ? all : DeviceList(list, list + count)) {
    if (!has(all, device) && !all.empty()) {
      device = as_listed(device);
    }
    if (!has(all, device)) {
      return {};
    }
    if (!has(chosen, device)) {
      chosen.push_back(device);
    }
  }
  return chosen;
}

void Step::notify(cl_program program) const {
  if (callback != nullptr) {
    callback(program, data);
  }
}

DeviceList devices_of(cl_context context) {
  return devices_in(
      detail::query_bytes(next.clGetContextInfo, context, cl_context_info{CL_CONTEXT_DEVICES}));
}

DeviceList devices_of(cl_program program) {
  return devices_in(
      detail::query_bytes(next.clGetProgramInfo, program, cl_program_info{CL_PROGRAM_DEVICES}));
}

cl_context context_of(cl_program program) {
  return detail::query<cl_context>(next.clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
}

bool has(const DeviceList& devices, cl_device_id device) {
  return std::count(devices.begin(), devices.end(), device) != 0;
}

cl_device_id as_listed(cl_device_id device) {
  cl_device_id parent = nullptr;
  next.clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id),
                       static_cast<void*>(&parent), nullptr);
  if (parent == nullptr) {
    return device;
  }
  cl_device_id listed = as_listed(parent);
  return has_quirk(detail::LiveDevice::of(listed), devices::Quirk::lists_root_devices) ? listed
                                                                                       : device;
}

Unit unit_of(const KnownProgram& known, const Step& step, std::vector<recording::Header> headers) {
  Unit given = *known.origin;
  given.options = step.options();
  given.headers = std::move(headers);
  return recording::capture(std::move(given));
}

}  // namespace clpc::layer
