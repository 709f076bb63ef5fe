#include "devices/description.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace clpc::devices {

bool Description::supports(const std::string& extension) const {
  const Names& names = base::starts_with(extension, "__opencl_c_") ? features : extensions;
  return std::find(names.begin(), names.end(), extension) != names.end();
}

bool Description::is_gpu() const {
  return base::has_word(type, "gpu") && !base::has_word(type, "cpu");
}

}  // namespace clpc::devices
