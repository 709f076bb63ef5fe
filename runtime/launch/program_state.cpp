#include "runtime/launch/program_state.hpp"

#include "clpc/error.hpp"
#include "devices/drivers.hpp"
#include "runtime/opencl/process_end.hpp"

namespace clpc::detail {

template <>
void References<ProgramState*>::retain(ProgramState* native) noexcept {
  ++native->references;
}

template <>
void References<ProgramState*>::release(ProgramState* native) noexcept {
  if (--native->references == 0 && !is_exiting()) {
    delete native;
  }
}

ProgramState::ProgramState(Bundle bundle, const char* interface_digest, cl_context context,
                           cl_device_id device, Options options)
    : bundle_{std::move(bundle)},
      options_{std::move(options)},
      variant_{choose_variant(bundle_.state().contents, interface_digest, options_, device)},
      first_device_{device} {
  api();  // Throws here, where it may, if there is no OpenCL library.
  context_ = Handle<cl_context>::share(context);
  if (!options_.loads_in_background()) {
    first();
    return;
  }
  const auto load_quietly = [this] {
    try {
      first();
    } catch (const std::exception&) {
      ready_ = true;  // The first use throws.
    }
  };
  if (has_quirk(LiveDevice::of(device), devices::Quirk::takes_one_thread)) {
    load_quietly();
  } else {
    watch_for_exit(LiveDevice::of(device));
    background_.emplace(load_quietly);
  }
}

DeviceProgram* ProgramState::find(cl_device_id device) const {
  DeviceProgram* program = latest_.load(std::memory_order_acquire);
  while (program != nullptr && program->device != device) {
    program = program->earlier.get();
  }
  return program;
}

Event ProgramState::launch(std::size_t kernel, const QueueView& queue, const Range& range,
                           const Argument* arguments, std::size_t argument_count,
                           const WaitList& after) {
  if (kernel >= kernel_count_) {
    throw Error{
        "the program '" + bundle_.name() + "' has no kernel number " + std::to_string(kernel),
        CL_INVALID_KERNEL};
  }
  if (queue.context() != context_.get()) {
    throw Error{"cannot launch the kernel '" + variant_.kernels[kernel].name +
                    "': the queue belongs to another context than the program",
                CL_INVALID_CONTEXT};
  }
  Launcher& launcher = *on(queue.device()).launchers[kernel];
  Handle<cl_event> event =
      launcher.launch({queue.native(), queue.context(), range, arguments, argument_count, after});
  return after.wants_event() ? Event{std::move(event)} : Event{no_event};
}

DeviceProgram& ProgramState::on(cl_device_id device) {
  if (DeviceProgram* program = find(device)) {
    return *program;
  }
  if (is_orphan() && !ready_) {
    throw Error{"the program '" + bundle_.name() +
                    "' was still loading when this process was forked; wait() for it before fork()",
                CL_INVALID_PROGRAM};
  }
  const std::lock_guard lock{mutex_};
  if (DeviceProgram* program = find(device)) {
    return *program;
  }
  if (device != first_device_) {
    return load(device);
  }
  if (!failure_) {
    try {
      load(device);
    } catch (const Error& error) {
      failure_ = error;
    }
    ready_ = true;
  }
  if (failure_) {
    throw Error{*failure_};
  }
  return *devices_;
}

DeviceProgram& ProgramState::load(cl_device_id device) {
  const LiveDevice& live = LiveDevice::of(device);
  // In the background nobody waits for the kernels, and the first launches gain from having them.
  const bool defers_kernels = !options_.loads_in_background();
  const Request request{variant_, options_, context_.get(), live, defers_kernels};
  const bool is_as_described = request.added_definitions().empty();
  auto program = std::make_unique<DeviceProgram>();
  program->device = device;
  Loaded& loaded = program->loaded = load_best(bundle_.name(), request);
  for (std::size_t i = 0; i < kernel_count_; ++i) {
    program->launchers.push_back(std::make_unique<Launcher>(
        variant_.kernels[i], std::move(loaded.built.kernels[i]), loaded, live, is_as_described));
  }
  program->lent_kernels = std::vector<Handle<cl_kernel>>(kernel_count_);
  program->earlier = std::move(devices_);
  devices_ = std::move(program);
  latest_.store(devices_.get(), std::memory_order_release);
  return *devices_;
}

std::size_t ProgramState::find_kernel(const std::string& name) const {
  std::size_t index = 0;
  while (index < kernel_count_ && variant_.kernels[index].name != name) {
    ++index;
  }
  return index;
}

bool ProgramState::has_kernel(const std::string& name) {
  const DeviceProgram& program = first();
  const std::size_t index = find_kernel(name);
  return index < kernel_count_ && program.launchers[index]->exists();
}

cl_kernel ProgramState::lend_kernel(const std::string& name) {
  const std::size_t index = find_kernel(name);
  if (index == kernel_count_) {
    std::string names;
    for (const bundle::Kernel& kernel : variant_.kernels) {
      names += " " + kernel.name;
    }
    throw Error{
        "the program '" + bundle_.name() + "' has no kernel '" + name + "'. It has:" + names,
        CL_INVALID_KERNEL_NAME};
  }
  DeviceProgram& program = first();
  program.launchers[index]->require();
  const std::lock_guard lock{mutex_};
  Handle<cl_kernel>& kernel = program.lent_kernels[index];
  if (kernel.get() == nullptr) {
    kernel = create_kernel(program.loaded.built.program.get(), name);
  }
  return kernel.get();
}

}  // namespace clpc::detail
