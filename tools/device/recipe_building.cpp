#include "tools/device/recipe_building.hpp"

#include "base/paths.hpp"
#include "clpc/error.hpp"
#include "recording/files/layout.hpp"
#include "recording/quotations.hpp"

namespace clpc::device_tool {
namespace {

using detail::api;
using detail::Handle;
using recording::StepAnswers;
using recording::Unit;

class InFolder {
 public:
  explicit InFolder(const std::string& folder) {
    std::filesystem::current_path(base::native_path(folder));
  }
  InFolder(const InFolder&) = delete;
  InFolder& operator=(const InFolder&) = delete;
  ~InFolder() { std::filesystem::current_path(earlier_, ignored_); }

 private:
  std::error_code ignored_;
  std::filesystem::path earlier_ = std::filesystem::current_path(ignored_);
};

/// Compiles it if it is to be linked, and else builds it.
std::pair<Handle<cl_program>, StepAnswers> take_unit(const Unit& unit, bool is_linked,
                                                     const detail::LiveDevice& device,
                                                     const std::string& folder) {
  const recording::Layout layout{unit, folder};
  const InFolder working{layout.working_folder()};
  const std::string options = layout.anonymous_options();
  Handle<cl_program> program;
  try {
    if (is_linked) {
      program = detail::create_unit(unit, device.shared_context(), device.native());
      detail::check_step(detail::compile_unit(program.get(), unit, options, {device.native()}),
                         "compile", program.get(), device.native());
    } else {
      program = detail::build_unit(unit, options, device.shared_context(), device.native());
    }
  } catch (const Error& error) {
    throw Error{layout.with_stand_ins(error.what()), error.status()};
  }
  layout.verify();
  StepAnswers step = detail::ask_about_step(program.get(), device.native(), options);
  step.log = layout.with_stand_ins(step.log);
  // Format 1 has other options than the application's.
  step.options = step.options && !unit.is_format_1
                     ? std::optional{layout.with_stand_ins(*step.options)}
                     : std::nullopt;
  return {program, without_quotations(step, {unit})};
}

}  // namespace

BuiltRecipe build_recipe(const recording::Recipe& recipe, const detail::LiveDevice& device,
                         const std::string& scratch) {
  std::vector<Handle<cl_program>> objects;
  std::vector<cl_program> inputs;
  std::vector<StepAnswers> steps;
  for (const Unit& unit : recipe.units) {
    const auto [object, step] = take_unit(unit, recipe.link_options.has_value(), device,
                                          scratch + "/" + std::to_string(objects.size()));
    inputs.push_back(objects.emplace_back(object).get());
    steps.push_back(step);
  }
  if (!recipe.link_options) {
    return {objects[0], {steps[0]}};
  }
  cl_device_id id = device.native();
  cl_int status = CL_SUCCESS;
  const auto program = Handle<cl_program>::adopt(api().clLinkProgram(
      device.shared_context(), 1, &id, recipe.link_options->c_str(),
      static_cast<cl_uint>(inputs.size()), inputs.data(), nullptr, nullptr, &status));
  detail::check_step(status, "link", program.get(), id);
  const StepAnswers link = detail::ask_about_step(program.get(), id, *recipe.link_options);
  return {program, {without_quotations(link, recipe.units), steps}};
}

}  // namespace clpc::device_tool
