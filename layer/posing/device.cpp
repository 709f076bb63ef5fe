// The posed platform and device.
#include <algorithm>

#include "devices/json/device_json.hpp"
#include "layer/hooks/reply.hpp"
#include "layer/hooks/steps.hpp"
#include "layer/posing/posing.hpp"
#include "layer/posing/real_driver.hpp"

namespace clpc::layer {
namespace posing {
namespace {

cl_device_id find_real_device() {
  cl_uint count = 0;
  real.clGetPlatformIDs(0, nullptr, &count);
  std::vector<cl_platform_id> platforms(count);
  real.clGetPlatformIDs(count, platforms.data(), nullptr);
  for (const cl_device_type type :
       {cl_device_type{CL_DEVICE_TYPE_CPU}, cl_device_type{CL_DEVICE_TYPE_ALL}}) {
    for (cl_platform_id platform : platforms) {
      if (cl_device_id device = nullptr;
          real.clGetDeviceIDs(platform, type, 1, &device, nullptr) == CL_SUCCESS) {
        return device;
      }
    }
  }
  return nullptr;
}

cl_platform_id real_platform() {
  cl_platform_id platform = nullptr;
  real.clGetDeviceInfo(real_device(), CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                       static_cast<void*>(&platform), nullptr);
  return platform;
}

std::optional<std::string> posed_answer(cl_uint query) {
  return find_answer(settings().pose->answers, query);
}

bool is_of_type(cl_device_type wanted) {
  cl_device_type own = 0;
  posed_answer(CL_DEVICE_TYPE).value_or("").copy(reinterpret_cast<char*>(&own), sizeof own);
  return (wanted & (own | CL_DEVICE_TYPE_DEFAULT)) != 0;
}

template <class Object>
cl_int give_one(Object object, cl_uint room, Object* list, cl_uint* count) {
  if ((list != nullptr && room == 0) || (list == nullptr && count == nullptr)) {
    return CL_INVALID_VALUE;
  }
  if (list != nullptr) {
    *list = object;
  }
  if (count != nullptr) {
    *count = 1;
  }
  return CL_SUCCESS;
}

cl_int get_platforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  return real_device() != nullptr ? give_one(real_platform(), room, platforms, count)
                                  : real.clGetPlatformIDs(room, platforms, count);
}

cl_int get_devices(cl_platform_id /*platform*/, cl_device_type type, cl_uint room,
                   cl_device_id* devices, cl_uint* count) {
  if (real_device() != nullptr && is_of_type(type)) {
    return give_one(real_device(), room, devices, count);
  }
  if (count != nullptr) {
    *count = 0;
  }
  return CL_DEVICE_NOT_FOUND;
}

cl_context create_context(const cl_context_properties* properties, cl_device_type type,
                          void(CL_CALLBACK* notify)(const char*, const void*, size_t, void*),
                          void* data, cl_int* status) {
  cl_device_id device = real_device();
  return device != nullptr && is_of_type(type)
             ? real.clCreateContext(properties, 1, &device, notify, data, status)
             : failed<cl_context>(CL_DEVICE_NOT_FOUND, status);
}

cl_int get_platform_info(cl_platform_id /*platform*/, cl_platform_info query, size_t room,
                         void* value, size_t* size) {
  const std::optional<std::string> answer =
      devices::is_about_platform(query) ? posed_answer(query) : std::nullopt;
  return answer ? Reply{room, value, size}.bytes(answer->data(), answer->size()) : CL_INVALID_VALUE;
}

cl_int get_device_info(cl_device_id device, cl_device_info query, size_t room, void* value,
                       size_t* size) {
  const Reply reply{room, value, size};
  if (device == nullptr) {
    return CL_INVALID_DEVICE;
  }
  if (devices::is_stored_query(query)) {
    const std::optional<std::string> answer = posed_answer(query);
    return answer ? reply.bytes(answer->data(), answer->size()) : CL_INVALID_VALUE;
  }
  if (real.clGetDeviceInfo(device, query, room, value, size) == CL_SUCCESS) {
    return CL_SUCCESS;
  }
  // No description has a card's place or serial number, which some applications insist on.
  const std::string zeros(value != nullptr ? room : sizeof(cl_uint), '\0');
  return reply.bytes(zeros.data(), zeros.size());
}

}  // namespace

cl_device_id real_device() {
  static cl_device_id device = find_real_device();
  return device;
}

}  // namespace posing

void pose(cl_icd_dispatch& table) {
  posing::real = table;
  table.clGetPlatformIDs = posing::get_platforms;
  table.clGetPlatformInfo = posing::get_platform_info;
  table.clGetDeviceIDs = posing::get_devices;
  table.clGetDeviceInfo = posing::get_device_info;
  table.clCreateContextFromType = posing::create_context;
  posing::pose_for_programs(table);
}

}  // namespace clpc::layer
