#include "launch/program_state.hpp"

#include "objects/message.hpp"
#include "objects/process_end.hpp"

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
      variant_{choose_variant(bundle_.state().contents, interface_digest, options_)},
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
  // Oclgrind crashes if two threads use it at once.
  if (DeviceFacts::of(device).text(CL_PLATFORM_NAME) == "Oclgrind") {
    load_quietly();
  } else {
    watch_for_exit();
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

DeviceProgram& ProgramState::on(cl_device_id device) {
  if (DeviceProgram* program = find(device)) {
    return *program;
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
  const DeviceFacts& facts = DeviceFacts::of(device);
  Loaded loaded = load_best(bundle_.name(), {variant_, options_, context_.get(), facts});
  auto program = std::make_unique<DeviceProgram>();
  program->device = device;
  program->image = std::move(loaded.image);
  program->program = std::move(loaded.built.program);
  for (std::size_t i = 0; i < variant_.kernels.size(); ++i) {
    program->launchers.push_back(
        std::make_unique<Launcher>(variant_.kernels[i], std::move(loaded.built.kernels[i]), facts,
                                   loaded.kind == format::ImageKind::source));
  }
  program->lent_kernels.resize(variant_.kernels.size());
  program->earlier = std::move(devices_);
  devices_ = std::move(program);
  latest_.store(devices_.get(), std::memory_order_release);
  return *devices_;
}

std::size_t ProgramState::find_kernel(const std::string& name) const {
  std::size_t index = 0;
  while (index < variant_.kernels.size() && variant_.kernels[index].name != name) {
    ++index;
  }
  return index;
}

cl_kernel ProgramState::lend_kernel(const std::string& name) {
  const std::size_t index = find_kernel(name);
  if (index == variant_.kernels.size()) {
    std::string names;
    for (const format::Kernel& kernel : variant_.kernels) {
      append(names, {" ", kernel.name});
    }
    throw_error({"the program '", bundle_.name(), "' has no kernel '", name, "'. It has:", names},
                CL_INVALID_KERNEL_NAME);
  }
  DeviceProgram& program = first();
  program.launchers[index]->require();
  const std::lock_guard lock{mutex_};
  Handle<cl_kernel>& kernel = program.lent_kernels[index];
  if (kernel.get() == nullptr) {
    cl_int status = CL_SUCCESS;
    kernel = Handle<cl_kernel>::adopt(
        api().clCreateKernel(program.program.get(), name.c_str(), &status));
    check(status, "create the kernel");
  }
  return kernel.get();
}

Event ProgramState::launch(std::size_t kernel, QueueView queue, const Range& range,
                           const Argument* arguments, std::size_t argument_count,
                           const WaitList& after) {
  if (kernel >= variant_.kernels.size()) {
    throw_error({"the program '", bundle_.name(), "' has no kernel number ", kernel},
                CL_INVALID_KERNEL);
  }
  if (queue.context() != context_.get()) {
    throw_error({"cannot launch the kernel '", variant_.kernels[kernel].name,
                 "': the queue belongs to another context than the program"},
                CL_INVALID_CONTEXT);
  }
  return on(queue.device())
      .launchers[kernel]
      ->launch({queue.native(), range, arguments, argument_count, after});
}

}  // namespace clpc::detail
