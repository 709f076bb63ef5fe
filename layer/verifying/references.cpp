#include "layer/verifying/references.hpp"

#include "clpc/error.hpp"
#include "devices/drivers.hpp"
#include "recording/capture/capture.hpp"
#include "recording/capture/vocabulary.hpp"
#include "recording/joined.hpp"

namespace clpc::layer::verifying {
namespace {

void refuse_printing(const Unit& unit) {
  recording::Vocabulary vocabulary{source::Dialect::c};
  for (const std::string* text : unit.is_spirv ? decltype(unit.texts()){} : unit.texts()) {
    vocabulary.add(*text);
  }
  if (vocabulary.reaches_compiler("printf")) {
    throw Error{"its program may call printf"};
  }
}

/// Compiles it if it is to be linked, and else builds it.
Handle<cl_program> take_unit(const Unit& captured, bool is_linked, cl_context context,
                             const DeviceList& devices) {
  refuse_printing(captured);
  const Unit unit = recording::is_unchanged(captured) ? captured : recording::joined(captured);
  const std::string options = unit.with_paths(unit.options) + " -cl-kernel-arg-info";
  Handle<cl_program> program = detail::create_unit(unit, context, devices[0]);
  detail::check_step(is_linked
                         ? detail::compile_unit(program.get(), unit, options, devices)
                         : next.clBuildProgram(program.get(), static_cast<cl_uint>(devices.size()),
                                               devices.data(), options.c_str(), nullptr, nullptr),
                     "build", program.get(), devices[0]);
  return program;
}

Handle<cl_program> build_source(const Recipe& recipe, cl_context context,
                                const DeviceList& devices) {
  std::vector<Handle<cl_program>> objects;
  std::vector<cl_program> inputs;
  for (const Unit& unit : recipe.units) {
    inputs.push_back(
        objects.emplace_back(take_unit(unit, recipe.link_options.has_value(), context, devices))
            .get());
  }
  if (!recipe.link_options) {
    return objects.at(0);
  }
  std::string options = *recipe.link_options;
  if (has_quirk(detail::LiveDevice::of(devices[0]), devices::Quirk::links_with_argument_info)) {
    options += " -cl-kernel-arg-info";
  }
  cl_int status = CL_SUCCESS;
  auto program = Handle<cl_program>::adopt(next.clLinkProgram(
      context, static_cast<cl_uint>(devices.size()), devices.data(), options.c_str(),
      static_cast<cl_uint>(inputs.size()), inputs.data(), nullptr, nullptr, &status));
  detail::check_step(status, "link", program.get(), devices[0]);
  return program;
}

}  // namespace

ProgramPair build_pair(const Served& served, cl_context context) {
  DeviceList devices;
  std::vector<detail::StoredCode> codes;
  for (const Served::Part& part : served.parts) {
    devices.push_back(part.code.device);
    codes.push_back(part.code);
  }
  return {build_source(served.recipe, context, devices), detail::load_code(context, codes)};
}

void require_silence(const std::string& source) {
  refuse_printing(Unit{false, source, ""});
}

}  // namespace clpc::layer::verifying
