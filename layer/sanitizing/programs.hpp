// What the application's programs were made from, and their kernels as clpc instruments them.
#pragma once

#include <memory>
#include <mutex>

#include "layer/hooks/objects.hpp"
#include "sanitizer/messages.hpp"

namespace clpc::layer::sanitizing {

/// One kernel, for one device.
struct Instrumented : sanitizer::Reply {
  /// The driver builds the code for the first launch. Launches take turns.
  Handle<cl_kernel> kernel = {};
  /// Its records, which are zero between launches.
  Handle<cl_mem> records = {};
  /// Its header, extents and marks. A GPU takes longer to make a buffer than to run many a kernel.
  Handle<cl_mem> state = {};
  std::size_t state_size = 0;
  /// What that buffer holds, or empty if a launch may have changed it.
  std::string known_state = {};
};

/// What one build or link has made.
class Executable {
 public:
  /// `obstacle` says why there are no units.
  Executable(std::vector<Unit> units, std::string obstacle);

  const std::vector<Unit>& units() const { return units_; }

  /// These two ask the compiler the first time. `local_size` is empty if the driver is to choose.
  const sanitizer::Reply& signature(const std::string& kernel, cl_device_id device);
  Instrumented& instrumented(const std::string& kernel, cl_device_id device,
                             std::vector<std::uint64_t> local_size);

 private:
  using Variants = std::map<std::vector<std::uint64_t>, Instrumented>;

  sanitizer::Reply compile(sanitizer::Request request, cl_device_id device) const;

  std::vector<Unit> units_;
  std::string obstacle_;
  std::string working_folder_;
  /// With their files as they were at the build. None if those cannot be known.
  std::vector<Unit> captured_;
  std::mutex mutex_;
  std::map<std::pair<std::string, cl_device_id>, sanitizer::Reply> signatures_;
  std::map<std::pair<std::string, cl_device_id>, Variants> kernels_;
};

/// Never null.
std::shared_ptr<Executable> executable_of(cl_program program);

void hook_programs(cl_icd_dispatch& table);

}  // namespace clpc::layer::sanitizing
