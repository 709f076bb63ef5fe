#include "devices/queries.hpp"

#include <algorithm>
#include <cstring>

#include "base/text.hpp"
#include "devices/extensions.hpp"
#include "devices/gpu_rules.hpp"

namespace clpc::devices {
namespace {

/// As in OpenCL's headers, without their `CL_`.
namespace query {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define CLPC_QUERY(name, number) [[maybe_unused]] constexpr std::uint32_t name = number;
#include "devices/queries.inc"
#undef CLPC_QUERY
}  // namespace query

constexpr std::pair<std::uint64_t, const char*> device_types[] = {
    {2, "cpu"}, {4, "gpu"}, {8, "accelerator"}, {16, "custom"}};

/// `cl_name_version`
struct NameAndVersion {
  std::uint32_t version;
  char name[64];
};

class Questioner {
 public:
  explicit Questioner(Ask ask) : ask_{std::move(ask)} {}

  template <class T>
  std::vector<T> list(std::uint32_t query) const {
    const std::string bytes = ask_(query).value_or("");
    std::vector<T> values(bytes.size() / sizeof(T));
    std::copy_n(bytes.data(), values.size() * sizeof(T), reinterpret_cast<char*>(values.data()));
    return values;
  }

  std::string text(std::uint32_t query) const {
    return base::trimmed(ask_(query).value_or("").c_str());
  }

  /// Zero if the driver has no such number.
  std::uint64_t number(std::uint32_t query) const {
    const std::string bytes = ask_(query).value_or("");
    std::uint32_t narrow = 0;
    std::uint64_t wide = 0;
    if (bytes.size() == sizeof narrow) {
      std::memcpy(&narrow, bytes.data(), sizeof narrow);
    } else if (bytes.size() == sizeof wide) {
      std::memcpy(&wide, bytes.data(), sizeof wide);
    }
    return narrow + wide;
  }

 private:
  Ask ask_;
};

/// 120 from "OpenCL 1.2 …" or "OpenCL C 1.2 …".
unsigned version_in(const std::string& text) {
  const std::size_t dot = text.find('.');
  if (dot == std::string::npos || dot == 0 || dot + 1 == text.size()) {
    return 0;
  }
  return static_cast<unsigned>((text[dot - 1] - '0') * 100 + (text[dot + 1] - '0') * 10);
}

void sort_once(Names& names) {
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
}

void read_names(const Questioner& ask, Description& device) {
  device.platform_name = ask.text(query::PLATFORM_NAME);
  device.platform_vendor = ask.text(query::PLATFORM_VENDOR);
  device.platform_version = ask.text(query::PLATFORM_VERSION);
  device.name = ask.text(query::DEVICE_NAME);
  device.vendor = ask.text(query::DEVICE_VENDOR);
  device.version = ask.text(query::DEVICE_VERSION);
  device.driver_version = ask.text(query::DRIVER_VERSION);
  device.profile = ask.text(query::DEVICE_PROFILE);
  device.extensions = base::split(ask.text(query::DEVICE_EXTENSIONS));
  device.opencl_version = version_in(device.version);
  const std::uint64_t types = ask.number(query::DEVICE_TYPE);
  Names words;
  for (const auto& [bit, word] : device_types) {
    if ((types & bit) != 0) {
      words.emplace_back(word);
    }
  }
  device.type = base::join(words, " ");
}

void read_numbers(const Questioner& ask, Description& device) {
  device.available = ask.number(query::DEVICE_AVAILABLE) != 0;
  device.has_compiler = ask.number(query::DEVICE_COMPILER_AVAILABLE) != 0;
  device.has_images = ask.number(query::DEVICE_IMAGE_SUPPORT) != 0;
  device.has_svm = device.opencl_version >= 200 && ask.number(query::DEVICE_SVM_CAPABILITIES) != 0;
  device.is_little_endian = ask.number(query::DEVICE_ENDIAN_LITTLE) != 0;
  device.vendor_id = ask.number(query::DEVICE_VENDOR_ID);
  device.compute_units = ask.number(query::DEVICE_MAX_COMPUTE_UNITS);
  device.address_bits = ask.number(query::DEVICE_ADDRESS_BITS);
  device.max_allocation = ask.number(query::DEVICE_MAX_MEM_ALLOC_SIZE);
  device.int_vector_width = ask.number(query::DEVICE_NATIVE_VECTOR_WIDTH_INT);
  device.float_vector_width = ask.number(query::DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
  const auto sides = ask.list<std::size_t>(query::DEVICE_MAX_WORK_ITEM_SIZES);
  device.limits = {ask.number(query::DEVICE_LOCAL_MEM_SIZE),
                   ask.number(query::DEVICE_MAX_CONSTANT_BUFFER_SIZE),
                   ask.number(query::DEVICE_MAX_CONSTANT_ARGS),
                   ask.number(query::DEVICE_MAX_PARAMETER_SIZE),
                   ask.number(query::DEVICE_MAX_WORK_GROUP_SIZE),
                   {sides.begin(), sides.end()}};
  if (is_gpu_of(device, nvidia_platform)) {
    device.architecture = ask.number(query::DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) * 10 +
                          ask.number(query::DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
  } else if (is_gpu_of(device, intel_platform)) {
    device.architecture = ask.number(query::DEVICE_IP_VERSION_INTEL);
  }
}

void read_languages(const Questioner& ask, Description& device) {
  constexpr std::string_view prefix = "SPIR-V_";
  if (device.opencl_version >= 210 || device.supports("cl_khr_il_program")) {
    for (const std::string& each : base::split(ask.text(query::DEVICE_IL_VERSION))) {
      if (base::starts_with(each, prefix)) {
        device.spirv_versions.push_back(each.substr(prefix.size(), 3));
      }
    }
  }
  const unsigned highest = version_in(ask.text(query::DEVICE_OPENCL_C_VERSION));
  for (const char* each : {"1.0", "1.1", "1.2", "2.0"}) {
    if (version_in(each) <= highest) {
      device.language_versions.emplace_back(each);
    }
  }
  if (device.opencl_version >= 300) {
    for (const auto& entry : ask.list<NameAndVersion>(query::DEVICE_OPENCL_C_ALL_VERSIONS)) {
      device.language_versions.push_back(std::to_string(entry.version >> 22) + "." +
                                         std::to_string(entry.version >> 12 & 0x3ff));
    }
  }
  sort_once(device.spirv_versions);
  sort_once(device.language_versions);
}

Names features_of(const Questioner& ask, const Description& device) {
  const std::uint64_t version = device.opencl_version;
  Names features;
  if (version >= 300) {
    for (const auto& entry : ask.list<NameAndVersion>(query::DEVICE_OPENCL_C_FEATURES)) {
      features.emplace_back(entry.name, strnlen(entry.name, sizeof entry.name));
    }
    return features;
  }
  features = base::split(version >= 200 ? features_of_2_0 : "");
  const std::pair<const char*, bool> implied[] = {
      {"__opencl_c_images", device.has_images},
      {"__opencl_c_read_write_images", device.has_images && version >= 200},
      {"__opencl_c_3d_image_writes", device.supports("cl_khr_3d_image_writes")},
      {"__opencl_c_fp64", device.supports("cl_khr_fp64")},
      {"__opencl_c_subgroups", version >= 210 || device.supports("cl_khr_subgroups")},
      {"__opencl_c_int64", device.profile == "FULL_PROFILE" || device.supports("cles_khr_int64")},
  };
  for (const auto& [feature, present] : implied) {
    if (present) {
      features.emplace_back(feature);
    }
  }
  return features;
}

}  // namespace

Description describe(const Ask& ask) {
  const Questioner questioner{ask};
  Description device;
  read_names(questioner, device);
  read_numbers(questioner, device);
  read_languages(questioner, device);
  device.features = features_of(questioner, device);
  sort_once(device.features);
  return device;
}

Description describe(std::vector<RawAnswer> answers) {
  const Ask ask = [&](std::uint32_t query) { return find_answer(answers, query); };
  Description device = describe(ask);
  device.clock_mhz = Questioner{ask}.number(query::DEVICE_MAX_CLOCK_FREQUENCY);
  device.global_memory = Questioner{ask}.number(query::DEVICE_GLOBAL_MEM_SIZE);
  device.answers = std::move(answers);
  return device;
}

std::optional<std::string> find_answer(const std::vector<RawAnswer>& answers, std::uint32_t query) {
  for (const RawAnswer& answer : answers) {
    if (answer.query == query) {
      return answer.bytes;
    }
  }
  return std::nullopt;
}

}  // namespace clpc::devices
