#include "layer/hooks/binaries.hpp"

#include <mutex>

#include "base/hash.hpp"
#include "layer/hooks/steps.hpp"

namespace clpc::layer {
namespace {

struct Binaries {
  std::mutex mutex;
  /// By digest.
  std::map<std::string, std::string> keys;
};

Binaries& binaries() {
  static Binaries& all = *new Binaries;
  return all;
}

}  // namespace

void note_binaries(cl_program program, const KnownProgram& known, const char* const* places) {
  const DeviceList devices = devices_of(program);
  std::vector<std::size_t> sizes(devices.size());
  next.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof(std::size_t),
                        sizes.data(), nullptr);
  const std::lock_guard lock{binaries().mutex};
  for (std::size_t i = 0; i < devices.size(); ++i) {
    for (const DriverBuild& build : known.builds) {
      if (build.is_recorded && build.device == devices[i] && places[i] != nullptr) {
        binaries().keys[base::digest({places[i], sizes[i]})] = build.key;
      }
    }
  }
}

std::string key_of_binary(std::string_view binary) {
  const std::lock_guard lock{binaries().mutex};
  const auto found = binaries().keys.find(base::digest(binary));
  return found != binaries().keys.end() ? found->second : "";
}

}  // namespace clpc::layer
