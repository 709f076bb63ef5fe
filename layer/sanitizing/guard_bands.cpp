#include <algorithm>

#include "clpc/error.hpp"
#include "layer/sanitizing/launch.hpp"
#include "layer/sanitizing/reports.hpp"

namespace clpc::layer::sanitizing {
namespace {

using detail::check;

/// A multiple of any device's alignment for a sub-buffer.
constexpr std::size_t band_size = std::size_t{64} << 10;
constexpr char pattern = static_cast<char>(0xA5);

class GuardedLaunch {
 public:
  GuardedLaunch(const Launch& launch, const Kernel& kernel, const sanitizer::Plan& plan)
      : launch_{launch}, kernel_{kernel}, plan_{plan} {}

  Handle<cl_event> run() {
    // Another kernel of the same program shares its variables, and leaves the application's as it
    // is.
    const Handle<cl_kernel> own = detail::create_kernel(
        detail::query<cl_program>(next.clGetKernelInfo, launch_.handle, CL_KERNEL_PROGRAM),
        kernel_.name);
    for (const auto& [index, argument] : kernel_.arguments) {
      const std::shared_ptr<Storage> storage =
          argument.memory ? std::atomic_load(&argument.memory->storage) : nullptr;
      cl_mem view = storage ? view_for(index, *argument.memory, storage) : nullptr;
      check(next.clSetKernelArg(own.get(), index, argument.size,
                                storage ? static_cast<const void*>(&view) : argument.value()),
            "set an argument");
    }
    Handle<cl_event> event = launch_.run(own.get());
    try {
      for (const auto& [storage, copy] : copies_) {
        inspect_band(copy, 0);
        inspect_band(copy, band_size + storage->size());
        transfer(copy.padded.get(), band_size, storage->buffer(), 0, storage->size());
      }
      check(next.clFinish(launch_.queue), "copy a buffer");
    } catch (const Error& error) {
      report_gap(kernel_.name, std::string{"a launch that failed: "} + error.what());
    }
    return event;
  }

 private:
  struct Copy {
    Handle<cl_mem> padded;
    /// The first argument that has it.
    cl_uint index = 0;
    const Memory* memory = nullptr;
  };

  void transfer(cl_mem from, std::size_t start, cl_mem to, std::size_t offset,
                std::size_t size) const {
    check(
        next.clEnqueueCopyBuffer(launch_.queue, from, to, start, offset, size, 0, nullptr, nullptr),
        "copy a buffer");
  }

  /// Buffers that share their bytes get views that do.
  cl_mem view_for(cl_uint index, const Memory& memory, const std::shared_ptr<Storage>& storage) {
    Copy& copy = copies_[storage];
    if (copy.memory == nullptr) {
      copy = {launch_.create_buffer(storage->size() + 2 * band_size), index, &memory};
      const std::string band(band_size, pattern);
      for (const std::size_t start : {std::size_t{0}, band_size + storage->size()}) {
        check(next.clEnqueueWriteBuffer(launch_.queue, copy.padded.get(), CL_TRUE, start, band_size,
                                        band.data(), 0, nullptr, nullptr),
              "fill a guard band");
      }
      transfer(storage->buffer(), 0, copy.padded.get(), band_size, storage->size());
    }
    const cl_buffer_region region{band_size + memory.offset, memory.size};
    cl_int status = CL_SUCCESS;
    views_.push_back(Handle<cl_mem>::adopt(next.clCreateSubBuffer(
        copy.padded.get(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status)));
    check(status, "create a sub-buffer");
    return views_.back().get();
  }

  void inspect_band(const Copy& copy, std::size_t start) const {
    std::string band(band_size, pattern);
    check(next.clEnqueueReadBuffer(launch_.queue, copy.padded.get(), CL_TRUE, start, band_size,
                                   band.data(), 0, nullptr, nullptr),
          "read a guard band");
    const std::size_t first = band.find_first_not_of(pattern);
    if (first == std::string::npos) {
      return;
    }
    sanitizer::Observation observation{Fault::out_of_bounds, plan_.place, kernel_.name, ""};
    observation.parameter = copy.index < plan_.parameters.size() ? plan_.parameters[copy.index].name
                                                                 : std::to_string(copy.index);
    observation.offset = static_cast<std::int64_t>(start + first - band_size - copy.memory->offset);
    observation.size = band.find_last_not_of(pattern) + 1 - first;
    observation.message = "the kernel changes the byte at offset " +
                          std::to_string(observation.offset) + ", outside " +
                          parameter_text(plan_, copy.index) + ", which has " +
                          std::to_string(copy.memory->size) + " bytes";
    report_fault(observation);
  }

  const Launch& launch_;
  const Kernel& kernel_;
  const sanitizer::Plan& plan_;
  std::map<std::shared_ptr<Storage>, Copy> copies_;
  std::vector<Handle<cl_mem>> views_;
};

}  // namespace

Handle<cl_event> run_between_guard_bands(const Launch& launch, const Kernel& kernel,
                                         const sanitizer::Plan& plan) {
  return GuardedLaunch{launch, kernel, plan}.run();
}

}  // namespace clpc::layer::sanitizing
