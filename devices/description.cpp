#include "devices/description.hpp"

#include <algorithm>

#include "base/packing.hpp"
#include "base/text.hpp"

namespace clpc::devices {

bool Description::supports(const std::string& extension) const {
  const Names& names = base::starts_with(extension, "__opencl_c_") ? features : extensions;
  return std::find(names.begin(), names.end(), extension) != names.end();
}

bool Description::is_gpu() const {
  return base::has_word(type, "gpu") && !base::has_word(type, "cpu");
}

Names compiler_variables() {
  Names variables = base::variables_starting_with(
      "AMD_ CL_ CLOVER_ CLVK_ GPU_ HSA_OVERRIDE_ IGC_ NEO OCLGRIND_ POCL_ RUSTICL_");
  const auto is_harmless = [](const std::string& each) {
    return base::starts_with(each, "POCL_CACHE_DIR=");
  };
  variables.erase(std::remove_if(variables.begin(), variables.end(), is_harmless), variables.end());
  return variables;
}

std::string compiler_identity(const Description& device) {
  // Virtual machines give one name to processors that differ, which the vector widths show.
  const Resources& limits = device.limits;
  return base::pack(device.platform_name, device.platform_version, device.name, device.version,
                    device.driver_version, device.extensions, device.features, device.vendor_id,
                    device.address_bits, device.int_vector_width, device.float_vector_width,
                    limits.local_memory, limits.constant_memory, limits.constant_arguments,
                    limits.argument_size, limits.work_group_size, limits.work_item_sizes,
                    compiler_variables());
}

}  // namespace clpc::devices
