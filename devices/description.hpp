// The one description of a device. A driver, a file or the table of profiles fills it in.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clpc::devices {

using Names = std::vector<std::string>;

/// The most that a device allows a kernel, or what a kernel uses. 0 is no limit.
struct Resources {
  std::uint64_t local_memory = 0;
  std::uint64_t constant_memory = 0;
  std::uint64_t constant_arguments = 0;
  std::uint64_t argument_size = 0;
  std::uint64_t work_group_size = 0;
  std::vector<std::uint64_t> work_item_sizes = {};

  std::uint64_t work_items_in(std::size_t dimension) const {
    return dimension < work_item_sizes.size() ? work_item_sizes[dimension] : 0;
  }

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.local_memory, self.constant_memory, self.constant_arguments, self.argument_size,
          self.work_group_size, self.work_item_sizes);
  }
};

/// Warnings of Clang's that some drivers' compilers make errors of, and others do not.
inline constexpr const char* disputed_warnings =
    "implicit-int incompatible-pointer-types int-conversion parentheses";

/// The bytes that `clGetDeviceInfo` or `clGetPlatformInfo` gave. No query's number is in both.
struct RawAnswer {
  std::uint32_t query = 0;
  std::string bytes;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.query, self.bytes);
  }
};

/// What is not known is empty, or zero.
struct Description {
  std::string name;
  /// Of `cpu`, `gpu`, `accelerator` and `custom`, separated by spaces. Simulators claim several.
  std::string type;
  std::string vendor;
  std::string version;
  std::string driver_version;
  std::string profile;
  std::string platform_name;
  std::string platform_vendor;
  std::string platform_version;
  /// "PLATFORM:DEVICE", if it is one of a machine's.
  std::string position;

  bool available = true;
  bool has_compiler = true;
  bool has_images = false;
  bool has_svm = false;
  bool is_little_endian = true;
  std::uint64_t vendor_id = 0;
  std::uint64_t compute_units = 0;
  std::uint64_t clock_mhz = 0;
  std::uint64_t address_bits = 64;
  std::uint64_t global_memory = 0;
  std::uint64_t max_allocation = 0;
  std::uint64_t int_vector_width = 0;
  std::uint64_t float_vector_width = 0;
  /// Under NVIDIA's driver, 86 for sm_86. Under Intel's, the GPU's IP version.
  std::uint64_t architecture = 0;
  /// The `-t` value for it, where its driver does not tell.
  std::string known_target;
  Resources limits;

  /// As `__OPENCL_VERSION__` gives it: 120 for OpenCL 1.2.
  std::uint64_t opencl_version = 0;
  /// "1.2", "3.0" and so on, lowest first.
  Names language_versions;
  Names spirv_versions;
  Names extensions;
  /// OpenCL C 3.0's `__opencl_c_…` names. For an older device, those that its version implies.
  Names features;

  /// All that the driver said, where a device is listed or recorded. The above follow from it.
  std::vector<RawAnswer> answers;

  // No query tells these, so only profiles have them.
  /// What its compiler predefines or, without a value, does not.
  std::map<std::string, std::optional<std::string>> macros;
  /// The names of the checks for faults that its compiler has.
  Names faults;
  /// Extensions whose types its compiler takes, though it has neither their macros nor functions.
  Names unlisted_extensions;
  /// Those of `disputed_warnings` that its compiler makes errors of.
  Names errors = {"int-conversion"};

  /// Takes an extension or a feature.
  bool supports(const std::string& extension) const;
  /// Not a simulator that claims every type.
  bool is_gpu() const;

  /// The fields that `clpc devices --json` shows, under their keys and in their order there.
  template <class Self, class Visit>
  static void for_each_listed_field(Self& self, Visit visit) {
    visit("name", self.name);
    visit("type", self.type);
    visit("vendor", self.vendor);
    visit("version", self.version);
    visit("driver_version", self.driver_version);
    visit("profile", self.profile);
    visit("available", self.available);
    visit("compute_units", self.compute_units);
    visit("clock_mhz", self.clock_mhz);
    visit("address_bits", self.address_bits);
    visit("global_memory", self.global_memory);
    visit("local_memory", self.limits.local_memory);
    visit("max_allocation", self.max_allocation);
    visit("constant_memory", self.limits.constant_memory);
    visit("max_constant_arguments", self.limits.constant_arguments);
    visit("max_argument_size", self.limits.argument_size);
    visit("max_work_group_size", self.limits.work_group_size);
    visit("max_work_item_sizes", self.limits.work_item_sizes);
    visit("opencl_version", self.opencl_version);
    visit("language_versions", self.language_versions);
    visit("spirv_versions", self.spirv_versions);
    visit("extensions", self.extensions);
    visit("features", self.features);
  }

  /// All that a driver tells.
  template <class Self, class Visit>
  static void for_each_field(Self& self, Visit visit) {
    for_each_listed_field(self, visit);
    visit("platform_name", self.platform_name);
    visit("platform_vendor", self.platform_vendor);
    visit("platform_version", self.platform_version);
    visit("position", self.position);
    visit("has_compiler", self.has_compiler);
    visit("has_images", self.has_images);
    visit("has_svm", self.has_svm);
    visit("is_little_endian", self.is_little_endian);
    visit("vendor_id", self.vendor_id);
    visit("int_vector_width", self.int_vector_width);
    visit("float_vector_width", self.float_vector_width);
    visit("architecture", self.architecture);
    visit("known_target", self.known_target);
  }

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    for_each_field(self, [&](const char*, auto& field) { visit(field); });
    visit(self.answers);
  }
};

struct Platform {
  std::string name;
  std::string vendor;
  std::string version;
  std::vector<Description> devices;
  /// The shared libraries that are loaded once it has started.
  Names libraries;
  std::uint64_t index = 0;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.name, self.vendor, self.version, self.devices, self.libraries, self.index);
  }
};

struct Machine {
  std::vector<Platform> platforms;
  /// The folder in which drivers are registered, and its `.icd` files.
  Names registry;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.platforms, self.registry);
  }
};

}  // namespace clpc::devices
