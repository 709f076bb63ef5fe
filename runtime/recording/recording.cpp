#include "clpc/recording.hpp"

#include "base/log.hpp"
#include "base/this_process.hpp"
#include "recording/capture/capture.hpp"
#include "recording/format_1/unit.hpp"
#include "runtime/loading/machine_cache.hpp"
#include "runtime/recording/serving.hpp"

namespace clpc {
namespace {

using detail::Handle;
using recording::Recipe;

/// No binary keeps the arguments' names on every driver.
bool is_for_cache(const Recipe& recipe, cl_device_id device) {
  return detail::MachineCache::objection(detail::LiveDevice::of(device)).empty() &&
         !recipe.has_option("-cl-kernel-arg-info");
}

/// Null if neither has it.
Handle<cl_program> from_folder_or_cache(const std::string& folder, const Recipe& recipe,
                                        cl_context context, cl_device_id device) {
  Handle<cl_program> program;
  const detail::Acceptor load = [&](const detail::StoredCode& code) {
    program = detail::load_code(context, {code});
    base::log(code.key + ": loaded " + code.image);
  };
  const auto in_format_1 = [&]() -> std::optional<Recipe> {
    const std::optional<recording::Unit> unit = format_1::unit_for(recipe.units[0]);
    return unit ? std::optional{Recipe{{*unit}}} : std::nullopt;
  };
  try {
    detail::find_code({folder}, recipe, in_format_1, device, load);
  } catch (const Error& error) {
    base::log(recipe.key() + ": not from the recording: " + error.what());
    if (is_for_cache(recipe, device)) {
      detail::find_cached(recipe.key(), device, load);
    }
  }
  return program;
}

}  // namespace

cl_program Recording::build(ContextView context, DeviceView device, const std::string& source,
                            const std::string& options) const {
  const recording::Unit given{false, source, options};
  std::optional<Recipe> recipe;
  Handle<cl_program> program;
  try {
    // The layer records only what the driver is given as source.
    if (base::environment("CLPC_RECORD").empty()) {
      detail::require_plain_settings(detail::LiveDevice::of(device.native()));
      recipe = Recipe{{recording::capture(given)}};
      program = from_folder_or_cache(folder_, *recipe, context.native(), device.native());
    }
  } catch (const std::runtime_error& error) {
    base::log(std::string{"it is left to the driver: "} + error.what());
  }
  if (program.get() != nullptr) {
    return program.release();
  }
  program = detail::build_unit(given, options, context.native(), device.native());
  if (recipe && is_for_cache(*recipe, device.native()) &&
      recording::is_unchanged(recipe->units[0])) {
    recording::ImageAnswers about{
        {detail::ask_about_step(program.get(), device.native(), options)}};
    about.answers.kernels = detail::ask_about_kernels(program.get());
    about.given_options = options;
    detail::keep_in_cache(*recipe, program.get(), device.native(), about);
  }
  return program.release();
}

}  // namespace clpc
