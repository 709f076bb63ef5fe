#include "opencl/device_facts.hpp"

#include <algorithm>
#include <cstring>

#include "objects/message.hpp"
#include "system/text.hpp"

namespace clpc::detail {
namespace {

/// What OpenCL 2.0 to 2.2 require, and 3.0 made optional.
constexpr const char* features_of_2_0 =
    "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst "
    "__opencl_c_atomic_scope_device __opencl_c_atomic_scope_all_devices __opencl_c_device_enqueue "
    "__opencl_c_generic_address_space __opencl_c_pipes __opencl_c_program_scope_global_variables "
    "__opencl_c_work_group_collective_functions";

template <class T>
std::vector<T> elements(const std::string& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::copy_n(bytes.data(), values.size() * sizeof(T), reinterpret_cast<char*>(values.data()));
  return values;
}

/// 120 from "OpenCL 1.2 …" or "OpenCL C 1.2 …".
unsigned version_in(const std::string& text) {
  const std::size_t dot = text.find('.');
  if (dot == std::string::npos || dot == 0 || dot + 1 == text.size()) {
    return 0;
  }
  return static_cast<unsigned>((text[dot - 1] - '0') * 100 + (text[dot + 1] - '0') * 10);
}

/// Keeps the list sorted, and each text in it once.
void add_sorted(std::vector<std::string>& texts, std::string text) {
  if (std::find(texts.begin(), texts.end(), text) == texts.end()) {
    texts.push_back(std::move(text));
    for (std::size_t i = texts.size() - 1; i > 0 && texts[i] < texts[i - 1]; --i) {
      texts[i].swap(texts[i - 1]);
    }
  }
}

}  // namespace

const DeviceFacts& DeviceFacts::of(cl_device_id device) {
  // Never destroyed, so that a global program can use them while the process exits.
  struct Known {
    std::mutex mutex;
    std::forward_list<const DeviceFacts*> facts;
  };
  static Known& known = *new Known;
  if (device == nullptr) {
    throw_error({"the device is null"}, CL_INVALID_DEVICE);
  }
  const std::lock_guard lock{known.mutex};
  for (const DeviceFacts* facts : known.facts) {
    if (facts->device() == device) {
      return *facts;
    }
  }
  // A released sub-device's handle could come back as another device.
  api().clRetainDevice(device);
  return *known.facts.emplace_front(new DeviceFacts{device});
}

const std::string& DeviceFacts::bytes(cl_uint property) const {
  const std::lock_guard lock{mutex_};
  for (const auto& [asked, answer] : answers_) {
    if (asked == property) {
      return answer;
    }
  }
  const bool of_platform = property >= CL_PLATFORM_PROFILE && property <= CL_PLATFORM_EXTENSIONS;
  std::string value = of_platform ? query_bytes(api().clGetPlatformInfo, platform(), property)
                                  : query_bytes(api().clGetDeviceInfo, device_, property);
  return answers_.emplace_front(property, std::move(value)).second;
}

cl_platform_id DeviceFacts::platform() const {
  const auto platforms = elements<cl_platform_id>(bytes(CL_DEVICE_PLATFORM));
  if (platforms.empty()) {
    throw_error({"the driver does not know the device"}, CL_INVALID_DEVICE);
  }
  return platforms.front();
}

std::string DeviceFacts::text(cl_uint property) const {
  return trimmed(bytes(property).c_str());
}

std::uint64_t DeviceFacts::number(cl_uint property) const {
  const std::string& value = bytes(property);
  if (value.size() == sizeof(std::uint32_t)) {
    return elements<std::uint32_t>(value).front();
  }
  return value.size() == sizeof(std::uint64_t) ? elements<std::uint64_t>(value).front() : 0;
}

std::vector<std::size_t> DeviceFacts::max_work_item_sizes() const {
  return elements<std::size_t>(bytes(CL_DEVICE_MAX_WORK_ITEM_SIZES));
}

unsigned DeviceFacts::opencl_version() const {
  return version_in(text(CL_DEVICE_VERSION));
}

std::vector<std::string> DeviceFacts::spirv_versions() const {
  constexpr std::string_view prefix = "SPIR-V_";
  std::vector<std::string> versions;
  if (opencl_version() >= 210 || supports("cl_khr_il_program")) {
    for (const std::string& name : split(text(CL_DEVICE_IL_VERSION))) {
      if (starts_with(name, prefix)) {
        add_sorted(versions, name.substr(prefix.size(), 3));
      }
    }
  }
  return versions;
}

std::vector<std::string> DeviceFacts::language_versions() const {
  std::vector<std::string> versions;
  const unsigned highest = version_in(text(CL_DEVICE_OPENCL_C_VERSION));
  for (const char* version : {"1.0", "1.1", "1.2", "2.0"}) {
    if (version_in(version) <= highest) {
      add_sorted(versions, version);
    }
  }
  if (opencl_version() >= 300) {
    for (const auto& entry : elements<cl_name_version>(bytes(CL_DEVICE_OPENCL_C_ALL_VERSIONS))) {
      add_sorted(versions,
                 message({CL_VERSION_MAJOR(entry.version), ".", CL_VERSION_MINOR(entry.version)}));
    }
  }
  return versions;
}

std::vector<std::string> DeviceFacts::features() const {
  std::vector<std::string> names;
  const unsigned version = opencl_version();
  if (version >= 300) {
    for (const auto& entry : elements<cl_name_version>(bytes(CL_DEVICE_OPENCL_C_FEATURES))) {
      add_sorted(names, {entry.name, strnlen(entry.name, sizeof entry.name)});
    }
  } else {
    const std::string extensions = text(CL_DEVICE_EXTENSIONS);
    const bool images = number(CL_DEVICE_IMAGE_SUPPORT) != 0;
    const std::pair<const char*, bool> implied[] = {
        {"__opencl_c_images", images},
        {"__opencl_c_read_write_images", images && version >= 200},
        {"__opencl_c_3d_image_writes", has_word(extensions, "cl_khr_3d_image_writes")},
        {"__opencl_c_fp64", has_word(extensions, "cl_khr_fp64")},
        {"__opencl_c_subgroups", version >= 210 || has_word(extensions, "cl_khr_subgroups")},
        {"__opencl_c_int64",
         text(CL_DEVICE_PROFILE) == "FULL_PROFILE" || has_word(extensions, "cles_khr_int64")},
    };
    for (std::string& name : split(version >= 200 ? features_of_2_0 : "")) {
      add_sorted(names, std::move(name));
    }
    for (const auto& [name, present] : implied) {
      if (present) {
        add_sorted(names, name);
      }
    }
  }
  return names;
}

bool DeviceFacts::supports(const std::string& name) const {
  return has_word(
      starts_with(name, "__opencl_c_") ? join(features(), " ") : text(CL_DEVICE_EXTENSIONS), name);
}

bool DeviceFacts::is_pocl() const {
  return text(CL_PLATFORM_NAME) == "Portable Computing Language";
}

bool DeviceFacts::has_svm() const {
  return api().clSVMAlloc != nullptr && opencl_version() >= 200 &&
         number(CL_DEVICE_SVM_CAPABILITIES) != 0;
}

cl_context DeviceFacts::shared_context() const {
  const std::lock_guard lock{mutex_};
  if (context_ == nullptr) {
    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform()), 0};
    cl_int status = CL_SUCCESS;
    cl_context context = api().clCreateContext(properties, 1, &device_, nullptr, nullptr, &status);
    if (status != CL_SUCCESS) {
      fail(status, message({"create a context on '", text(CL_DEVICE_NAME), "'"}));
    }
    context_ = context;
  }
  return context_;
}

}  // namespace clpc::detail
