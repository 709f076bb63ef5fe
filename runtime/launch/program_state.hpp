#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "clpc/bundle.hpp"
#include "clpc/error.hpp"
#include "runtime/launch/background.hpp"
#include "runtime/launch/launcher.hpp"
#include "runtime/loading/load.hpp"
#include "runtime/objects/shared_state.hpp"

namespace clpc::detail {

/// The program as loaded for one device.
struct DeviceProgram {
  cl_device_id device = nullptr;
  Loaded loaded;
  /// One for each kernel.
  std::vector<std::unique_ptr<Launcher>> launchers;
  /// What `Program::kernel` has handed out.
  std::vector<Handle<cl_kernel>> lent_kernels;
  /// The device that was loaded before this one.
  std::unique_ptr<DeviceProgram> earlier;
};

/// What copies of a `Program` share.
class ProgramState : public Counted {
 public:
  ProgramState(Bundle bundle, const char* interface_digest, cl_context context, cl_device_id device,
               Options options);

  /// For the device that the program was constructed with.
  DeviceProgram& first() { return on(first_device_); }
  /// Whether `first` returns or throws at once.
  bool is_ready() const { return ready_ || is_orphan(); }

  const Bundle& bundle() const { return bundle_; }
  std::size_t variant_index() const {
    return static_cast<std::size_t>(&variant_ - bundle_.state().contents.variants.data());
  }

  /// The kernel's index, or the number of kernels if there is none of that name.
  std::size_t find_kernel(const std::string& name) const;
  bool has_kernel(const std::string& name);
  cl_kernel lend_kernel(const std::string& name);

  Event launch(std::size_t kernel, const QueueView& queue, const Range& range,
               const Argument* arguments, std::size_t argument_count, const WaitList& after);

 private:
  /// Loads the program for the device if that is still to do. Otherwise takes no lock.
  DeviceProgram& on(cl_device_id device);
  DeviceProgram& load(cl_device_id device);
  DeviceProgram* find(cl_device_id device) const;
  /// The thread that was to load it stayed behind in the parent.
  bool is_orphan() const { return options_.loads_in_background() && origin_.is_inherited(); }

  Bundle bundle_;
  Options options_;
  const bundle::Variant& variant_;
  const std::size_t kernel_count_ = variant_.kernels.size();
  Handle<cl_context> context_;
  cl_device_id first_device_;
  base::Origin origin_;

  std::mutex mutex_;
  std::unique_ptr<DeviceProgram> devices_;
  std::atomic<DeviceProgram*> latest_{nullptr};
  /// Why the first device could not load it, for each use after a load in the background.
  std::optional<Error> failure_;
  std::atomic<bool> ready_{false};
  /// Last, so that it has ended before the rest is destroyed.
  std::optional<BackgroundTask> background_;
};

}  // namespace clpc::detail
