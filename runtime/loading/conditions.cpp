#include "loading/conditions.hpp"

#include <algorithm>

#include "format/vendors.hpp"
#include "loading/gpu_matching.hpp"
#include "objects/message.hpp"
#include "system/text.hpp"

namespace clpc::detail {
namespace {

namespace condition = format::condition;

struct IdentityPart {
  const char* condition;
  cl_uint property;
  const char* label;
};

constexpr IdentityPart identity_parts[] = {
    {condition::platform_name, CL_PLATFORM_NAME, "platform"},
    {condition::device_name, CL_DEVICE_NAME, "device"},
    {condition::driver_version, CL_DRIVER_VERSION, "driver version"},
    {condition::platform_version, CL_PLATFORM_VERSION, "platform version"},
    {condition::device_version, CL_DEVICE_VERSION, "device version"},
};

std::string test_spirv(const std::string& version, const DeviceFacts& device) {
  const std::string versions = join(device.spirv_versions(), " ");
  if (has_word(versions, version)) {
    return {};
  }
  return versions.empty() ? "the device takes no SPIR-V"
                          : message({"the device takes only SPIR-V ", versions});
}

std::string test_address_bits(const std::string& bits, const DeviceFacts& device) {
  const std::string actual = std::to_string(device.number(CL_DEVICE_ADDRESS_BITS));
  return actual == bits ? ""
                        : message({"it has ", bits, "-bit addresses, and the device has ", actual});
}

std::string test_needs(const std::string& alternatives, const DeviceFacts& device) {
  const std::vector<std::string> names = split(alternatives);
  const bool met = std::any_of(names.begin(), names.end(),
                               [&](const std::string& name) { return device.supports(name); });
  return met ? "" : message({"it needs ", join(names, " or "), ", which the device lacks"});
}

/// For the macros that the specification ties to a device property.
bool defines(const DeviceFacts& device, const std::string& macro) {
  if (macro == "__IMAGE_SUPPORT__") {
    return device.number(CL_DEVICE_IMAGE_SUPPORT) != 0;
  }
  if (macro == "__ENDIAN_LITTLE__") {
    return device.number(CL_DEVICE_ENDIAN_LITTLE) != 0;
  }
  if (macro == "__EMBEDDED_PROFILE__") {
    return device.text(CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE";
  }
  return device.supports(macro);
}

std::string test_defined(const std::string& macro, const DeviceFacts& device) {
  return defines(device, macro)
             ? ""
             : message({"it assumed ", macro, ", which the device does not define"});
}

std::string test_undefined(const std::string& macro, const DeviceFacts& device) {
  return defines(device, macro) ? message({"it assumed no ", macro, ", which the device defines"})
                                : "";
}

std::string test_opencl_version(const std::string& versions, const DeviceFacts& device) {
  const std::string actual = std::to_string(device.opencl_version());
  return has_word(versions, actual) ? ""
                                    : message({"it assumed that __OPENCL_VERSION__ is one of ",
                                               versions, ", and the device's is ", actual});
}

/// No query tells which other macros a compiler predefines, so the compiler itself is asked. The
/// value is a `-cl-std` option, a space and a preprocessor expression.
std::string test_with_compiler(const std::string& test, const DeviceFacts& device) {
  if (device.number(CL_DEVICE_COMPILER_AVAILABLE) == 0) {
    return {};  // With no compiler, there is no other branch that the device could have taken.
  }
  const std::size_t space = test.find(' ');
  const std::string expression = test.substr(space + 1);
  // Two kernels rather than an #error, which some drivers would print.
  const std::string source = message(
      {"#if ", expression, "\nkernel void yes(void) {}\n#else\nkernel void no(void) {}\n#endif\n"});
  const char* text = source.c_str();
  cl_device_id id = device.device();
  const auto program = Handle<cl_program>::adopt(
      api().clCreateProgramWithSource(device.shared_context(), 1, &text, nullptr, nullptr));
  if (program.get() != nullptr &&
      api().clBuildProgram(program.get(), 1, &id, test.substr(0, space).c_str(), nullptr,
                           nullptr) == CL_SUCCESS &&
      trimmed(query_bytes(api().clGetProgramInfo, program.get(),
                          cl_program_info{CL_PROGRAM_KERNEL_NAMES})) == "yes") {
    return {};
  }
  return message({"it assumed ", expression, ", which does not hold in the device's compiler"});
}

/// A GPU belongs to its maker, and any other device to the maker of its driver: PoCL on an AMD
/// processor reports AMD as the vendor, but has nothing of AMD's compiler.
std::string vendor_of(const DeviceFacts& device) {
  const std::uint64_t type = device.number(CL_DEVICE_TYPE);
  const bool is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0 && (type & CL_DEVICE_TYPE_CPU) == 0;
  for (const format::Vendor& vendor : format::vendors) {
    if (is_gpu && vendor.gpu_id != 0 && device.number(CL_DEVICE_VENDOR_ID) == vendor.gpu_id) {
      return vendor.name;
    }
  }
  const std::string platform = lower_case(device.text(CL_PLATFORM_VENDOR));
  for (const format::Vendor& vendor : format::vendors) {
    if (starts_with(platform, vendor.platform)) {
      return vendor.name;
    }
  }
  return {};
}

std::string test_vendor(const std::string& vendor, const DeviceFacts& device) {
  return vendor_of(device) == vendor ? ""
                                     : message({"it has the definitions for ", vendor, " devices"});
}

std::string test_other_vendor(const std::string& vendors, const DeviceFacts& device) {
  const std::string vendor = vendor_of(device);
  return !vendor.empty() && has_word(vendors, vendor)
             ? message({"it lacks the definitions for ", vendor, " devices"})
             : "";
}

using Test = std::string (*)(const std::string& value, const DeviceFacts& device);

constexpr std::pair<const char*, Test> tests[] = {
    {condition::vendor, test_vendor},
    {condition::other_vendor, test_other_vendor},
    {condition::spirv, test_spirv},
    {condition::address_bits, test_address_bits},
    {condition::needs, test_needs},
    {condition::defined, test_defined},
    {condition::undefined, test_undefined},
    {condition::opencl_version, test_opencl_version},
    {condition::compiler_test, test_with_compiler},
    {condition::nvidia_cubin, test_nvidia_cubin},
    {condition::nvidia_ptx, test_nvidia_ptx},
    {condition::amd_target, test_amd_target},
    {condition::intel_device, test_intel_device},
};

std::string objection_to(const format::Setting& condition, const DeviceFacts& device) {
  for (const IdentityPart& part : identity_parts) {
    if (condition.name == part.condition) {
      const std::string actual = device.text(part.property);
      return actual == condition.value ? ""
                                       : message({"it is for the ", part.label, " '",
                                                  condition.value, "', not '", actual, "'"});
    }
  }
  for (const auto& [name, test] : tests) {
    if (condition.name == name) {
      return test(condition.value, device);
    }
  }
  return message({"its condition '", condition.name, "' needs a newer clpc runtime"});
}

}  // namespace

std::string objection_to(const format::Image& image, const DeviceFacts& device) {
  for (const format::Setting& condition : image.conditions) {
    std::string objection = objection_to(condition, device);
    if (!objection.empty()) {
      return objection;
    }
  }
  return {};
}

std::vector<format::Setting> driver_identity(const DeviceFacts& device) {
  std::vector<format::Setting> conditions;
  for (const IdentityPart& part : identity_parts) {
    conditions.push_back({part.condition, device.text(part.property)});
  }
  return conditions;
}

}  // namespace clpc::detail
