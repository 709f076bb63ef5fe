#pragma once

#include <mutex>
#include <optional>

#include "clpc/error.hpp"
#include "clpc/event.hpp"
#include "runtime/launch/geometry.hpp"
#include "runtime/launch/kernel_arguments.hpp"
#include "runtime/loading/load.hpp"

namespace clpc::detail {

struct Launch {
  cl_command_queue queue;
  cl_context context;
  const Range& range;
  const Argument* arguments;
  std::size_t argument_count;
  const WaitList& after;
};

/// Launches one kernel on one device, from any thread. After the first, a launch that succeeds
/// allocates only to follow shared virtual memory, or a sampler on PoCL.
class Launcher {
 public:
  /// `loaded` must outlive it.
  Launcher(const bundle::Kernel& kernel, BuiltKernel built, const Loaded& loaded,
           const LiveDevice& device, bool is_as_described)
      : kernel_{kernel},
        loaded_{loaded},
        exists_{built.exists},
        native_{std::move(built.native)},
        device_{device},
        is_as_described_{is_as_described} {}
  ~Launcher();

  bool exists() const { return exists_; }
  /// Throws if the kernel is absent.
  void require() const;

  /// The event is null if the launch asks for none.
  Handle<cl_event> launch(const Launch& launch);

 private:
  void prepare();
  bool keeps_samplers() const { return driver_frees_samplers_ && arguments_->has_seen_sampler(); }
  Handle<cl_event> enqueue(const Launch& launch);
  void report_undeclared_size(unsigned dimensions);
  std::string local_text(unsigned dimensions) const;
  void report_oversized_constant(const Launch& launch);
  [[noreturn]] void report_refusal(const Launch& launch, cl_int status) const;

  const bundle::Kernel& kernel_;
  const Loaded& loaded_;
  bool exists_;
  Handle<cl_kernel> native_;
  const LiveDevice& device_;
  bool is_as_described_;
  const Api& api_ = api();

  /// A `cl_kernel` holds one set of arguments, from the first `clSetKernelArg` to the enqueue.
  std::mutex lock_;
  /// These wait for the first launch, since most of a large program's kernels never get one.
  std::optional<KernelArguments> arguments_;
  std::optional<Geometry> geometry_;
  bool is_traced_ = false;
  bool driver_frees_samplers_ = false;
  bool watches_local_size_ = false;
  bool watches_constants_ = false;
};

}  // namespace clpc::detail
