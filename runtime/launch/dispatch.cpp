// From a program to the launcher for a kernel and a device. Every launch comes this way, so this
// file is compiled for speed, where the rest of the program's code is compiled for size.
#include "clpc/program.hpp"
#include "launch/program_state.hpp"
#include "objects/message.hpp"

namespace clpc {
namespace detail {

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
    throw_error({"the program '", bundle_.name(), "' has no kernel number ", kernel},
                CL_INVALID_KERNEL);
  }
  if (queue.context() != context_.get()) {
    throw_error({"cannot launch the kernel '", variant_.kernels[kernel].name,
                 "': the queue belongs to another context than the program"},
                CL_INVALID_CONTEXT);
  }
  DeviceProgram* program = find(queue.device());
  Launcher& launcher = *(program != nullptr ? *program : on(queue.device())).launchers[kernel];
  Handle<cl_event> event =
      launcher.launch({queue.native(), range, arguments, argument_count, after});
  return after.wants_event() ? Event{std::move(event)} : Event{no_event};
}

}  // namespace detail

/// In one piece, since each further call shows against a driver whose launch takes a microsecond.
[[gnu::flatten]] Event Program::launch(std::size_t kernel, const QueueView& queue,
                                       const Range& range,
                                       std::initializer_list<detail::Argument> arguments,
                                       const WaitList& after) const {
  return state().launch(kernel, queue, range, arguments.begin(), arguments.size(), after);
}

}  // namespace clpc
