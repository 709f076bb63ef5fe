#include "clpc/program.hpp"

#include "runtime/launch/program_state.hpp"

namespace clpc {

cl_program load(const Bundle& bundle, ContextView context, DeviceView device,
                const Options& options) {
  detail::Request request{
      detail::choose_variant(bundle.state().contents, nullptr, options, device.native()), options,
      context.native(), detail::LiveDevice::of(device.native())};
  request.defers_kernels = true;
  request.has_launchers = false;
  return load_best(bundle.name(), request).built.program.release();
}

Program::Program(const Bundle& bundle, const char* interface_digest, cl_context context,
                 cl_device_id device, const Options& options)
    : state_{detail::Handle<detail::ProgramState*>::adopt(
          new detail::ProgramState{bundle, interface_digest, context, device, options})} {}

Event Program::launch(std::size_t kernel, const QueueView& queue, const Range& range,
                      std::initializer_list<detail::Argument> arguments,
                      const WaitList& after) const {
  return state().launch(kernel, queue, range, arguments.begin(), arguments.size(), after);
}

void Program::wait() const {
  state().first();
}

bool Program::is_ready() const noexcept {
  return state().is_ready();
}

cl_kernel Program::kernel(const std::string& name) const {
  return state().lend_kernel(name);
}

bool Program::has_kernel(const std::string& name) const {
  return state().has_kernel(name);
}

const std::string& Program::image() const {
  return state().first().loaded.image;
}

Variant Program::variant() const {
  return {state().bundle(), state().variant_index()};
}

Variant Program::variant_for(const Bundle& bundle, const char* interface_digest,
                             cl_device_id device, const Options& options) {
  const bundle::Contents& contents = bundle.state().contents;
  const bundle::Variant& chosen =
      detail::choose_variant(contents, interface_digest, options, device);
  return {bundle, static_cast<std::size_t>(&chosen - contents.variants.data())};
}

cl_program Program::native() const {
  return state().first().loaded.built.program.get();
}

}  // namespace clpc
