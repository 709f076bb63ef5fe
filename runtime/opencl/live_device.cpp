#include "runtime/opencl/live_device.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "base/text.hpp"
#include "clpc/error.hpp"
#include "devices/extensions.hpp"
#include "devices/fit.hpp"
#include "devices/gpu_rules.hpp"

namespace clpc::detail {
namespace {

// From cl_nv_device_attribute_query and cl_intel_device_attribute_query.
constexpr cl_uint nvidia_major = 0x4000;
constexpr cl_uint nvidia_minor = 0x4001;
constexpr cl_uint intel_ip_version = 0x4250;

constexpr std::pair<cl_device_type, const char*> device_types[] = {
    {CL_DEVICE_TYPE_CPU, "cpu"},
    {CL_DEVICE_TYPE_GPU, "gpu"},
    {CL_DEVICE_TYPE_ACCELERATOR, "accelerator"},
    {CL_DEVICE_TYPE_CUSTOM, "custom"},
};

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

void sort_once(devices::Names& names) {
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
}

}  // namespace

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
  const auto platforms = elements<cl_platform_id>(bytes(CL_DEVICE_PLATFORM));
  if (platforms.empty()) {
    throw Error{"the driver does not know the device", CL_INVALID_DEVICE};
  }
  platform_ = platforms.front();
  platform_name = platform_text(platform_, CL_PLATFORM_NAME);
  platform_vendor = platform_text(platform_, CL_PLATFORM_VENDOR);
  platform_version = platform_text(platform_, CL_PLATFORM_VERSION);
  name = text(CL_DEVICE_NAME);
  vendor = text(CL_DEVICE_VENDOR);
  version = text(CL_DEVICE_VERSION);
  driver_version = text(CL_DRIVER_VERSION);
  profile = text(CL_DEVICE_PROFILE);
  extensions = base::split(text(CL_DEVICE_EXTENSIONS));
  opencl_version = version_in(version);
  const std::uint64_t types = number(CL_DEVICE_TYPE);
  for (const auto& [bit, word] : device_types) {
    type += (types & bit) != 0 ? std::string{type.empty() ? "" : " "} + word : "";
  }
  available = number(CL_DEVICE_AVAILABLE) != 0;
  has_compiler = number(CL_DEVICE_COMPILER_AVAILABLE) != 0;
  has_images = number(CL_DEVICE_IMAGE_SUPPORT) != 0;
  has_svm = api().clSVMAlloc != nullptr && opencl_version >= 200 &&
            number(CL_DEVICE_SVM_CAPABILITIES) != 0;
  is_little_endian = number(CL_DEVICE_ENDIAN_LITTLE) != 0;
  vendor_id = number(CL_DEVICE_VENDOR_ID);
  compute_units = number(CL_DEVICE_MAX_COMPUTE_UNITS);
  address_bits = number(CL_DEVICE_ADDRESS_BITS);
  max_allocation = number(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  int_vector_width = number(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT);
  float_vector_width = number(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
  const auto sides = elements<std::size_t>(bytes(CL_DEVICE_MAX_WORK_ITEM_SIZES));
  limits = {number(CL_DEVICE_LOCAL_MEM_SIZE),      number(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
            number(CL_DEVICE_MAX_CONSTANT_ARGS),   number(CL_DEVICE_MAX_PARAMETER_SIZE),
            number(CL_DEVICE_MAX_WORK_GROUP_SIZE), {sides.begin(), sides.end()}};
  if (is_gpu_of(*this, devices::nvidia_platform)) {
    architecture = number(nvidia_major) * 10 + number(nvidia_minor);
  } else if (is_gpu_of(*this, devices::intel_platform)) {
    architecture = number(intel_ip_version);
  }
  read_languages();
  read_features();
}

std::string LiveDevice::bytes(cl_device_info property) const {
  return query_bytes(api().clGetDeviceInfo, native_, property);
}

std::string LiveDevice::text(cl_device_info property) const {
  return base::trimmed(bytes(property).c_str());
}

std::uint64_t LiveDevice::number(cl_device_info property) const {
  const std::string value = bytes(property);
  if (value.size() == sizeof(std::uint32_t)) {
    return elements<std::uint32_t>(value).front();
  }
  return value.size() == sizeof(std::uint64_t) ? elements<std::uint64_t>(value).front() : 0;
}

void LiveDevice::read_languages() {
  constexpr std::string_view prefix = "SPIR-V_";
  if (opencl_version >= 210 || supports("cl_khr_il_program")) {
    for (const std::string& each : base::split(text(CL_DEVICE_IL_VERSION))) {
      if (base::starts_with(each, prefix)) {
        spirv_versions.push_back(each.substr(prefix.size(), 3));
      }
    }
  }
  const unsigned highest = version_in(text(CL_DEVICE_OPENCL_C_VERSION));
  for (const char* each : {"1.0", "1.1", "1.2", "2.0"}) {
    if (version_in(each) <= highest) {
      language_versions.emplace_back(each);
    }
  }
  if (opencl_version >= 300) {
    for (const auto& entry : elements<cl_name_version>(bytes(CL_DEVICE_OPENCL_C_ALL_VERSIONS))) {
      language_versions.push_back(std::to_string(CL_VERSION_MAJOR(entry.version)) + "." +
                                  std::to_string(CL_VERSION_MINOR(entry.version)));
    }
  }
  sort_once(spirv_versions);
  sort_once(language_versions);
}

void LiveDevice::read_features() {
  if (opencl_version >= 300) {
    for (const auto& entry : elements<cl_name_version>(bytes(CL_DEVICE_OPENCL_C_FEATURES))) {
      features.emplace_back(entry.name, strnlen(entry.name, sizeof entry.name));
    }
  } else {
    features = base::split(opencl_version >= 200 ? devices::features_of_2_0 : "");
    const std::pair<const char*, bool> implied[] = {
        {"__opencl_c_images", has_images},
        {"__opencl_c_read_write_images", has_images && opencl_version >= 200},
        {"__opencl_c_3d_image_writes", supports("cl_khr_3d_image_writes")},
        {"__opencl_c_fp64", supports("cl_khr_fp64")},
        {"__opencl_c_subgroups", opencl_version >= 210 || supports("cl_khr_subgroups")},
        {"__opencl_c_int64", profile == "FULL_PROFILE" || supports("cles_khr_int64")},
    };
    for (const auto& [feature, present] : implied) {
      if (present) {
        features.emplace_back(feature);
      }
    }
  }
  sort_once(features);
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
