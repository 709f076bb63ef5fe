#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>

#include "clpc/bundle.hpp"
#include "clpc/event.hpp"
#include "clpc/options.hpp"
#include "clpc/parameters.hpp"
#include "clpc/queue.hpp"
#include "clpc/range.hpp"

CLPC_BEGIN_HEADER

namespace clpc {

/// Creates and builds the bundle's best image for the device. The program is yours to release.
cl_program load(const Bundle& bundle, ContextView context, DeviceView device,
                const Options& options = {});

/// A loaded program with its kernels; the base of each generated `Program`. Copies share it, and
/// any number of threads may launch from it. A launch on another device of the same context loads
/// the program for that device.
class Program {
 public:
  Program(const Bundle& bundle, QueueView queue, const Options& options = {})
      : Program{bundle, nullptr, queue.context(), queue.device(), options} {}
  Program(const Bundle& bundle, ContextView context, DeviceView device, const Options& options = {})
      : Program{bundle, nullptr, context.native(), device.native(), options} {}

  /// After `Options::in_background`: blocks until the program is loaded, and throws if it cannot
  /// be. Every other use does this first.
  void wait() const;
  /// Whether `wait` would return or throw at once.
  bool is_ready() const noexcept;

  /// A kernel for you to set arguments on and enqueue. Launchers do not touch it. It is valid for
  /// as long as the program is.
  cl_kernel kernel(const std::string& name) const;

  /// False for an optional kernel that this device does not have, and for an unknown name.
  bool has_kernel(const std::string& name) const;

  /// The name of the image that was loaded, or "cache".
  const std::string& image() const;

  /// The variant that was chosen. `Options::define` may have changed its values.
  Variant variant() const;

  cl_program native() const;

  detail::ProgramState& state() const noexcept { return *state_.get(); }

 protected:
  /// `interface_digest` is that of the launchers. A bundle with other signatures is refused.
  Program(const Bundle& bundle, const char* interface_digest, cl_context context,
          cl_device_id device, const Options& options);

  /// The one that the constructor above would choose.
  static Variant variant_for(const Bundle& bundle, const char* interface_digest,
                             cl_device_id device, const Options& options);

  Event launch(std::size_t kernel, const QueueView& queue, const Range& range,
               std::initializer_list<detail::Argument> arguments, const WaitList& after) const;

 private:
  detail::Handle<detail::ProgramState*> state_;
};

}  // namespace clpc

CLPC_END_HEADER
