#include "clpc/recording.hpp"

#include "base/log.hpp"
#include "base/packing.hpp"
#include "base/text.hpp"
#include "devices/identity.hpp"
#include "runtime/loading/machine_cache.hpp"
#include "runtime/recording/serving.hpp"

namespace clpc {
namespace {

using detail::Handle;

Handle<cl_program> build_with_driver(const bundle::Recipe& recipe, cl_context context,
                                     cl_device_id device) {
  std::vector<std::string> no_logs;
  return detail::build_recipe(recipe, context, device, no_logs);
}

/// Null if the cache is not to be used. It is the recipe that is built, since a file that the
/// source includes could change before the driver reads it.
Handle<cl_program> through_cache(const bundle::Recipe& recipe, cl_context context,
                                 cl_device_id device) {
  const detail::LiveDevice& live = detail::LiveDevice::of(device);
  const base::Store store = base::Store::named(base::machine_store);
  // No binary keeps the arguments' names on every driver.
  if (!store.is_on() || caches_by_itself(live) ||
      base::contains(recipe.units[0].options, "-cl-kernel-arg-info")) {
    return {};
  }
  const std::string key = base::pack(recipe.key(), devices::driver_identity(live));
  if (const std::optional<std::string> entry = store.find(key).value) {
    try {
      const auto parts = base::unpack<std::vector<std::string>>(*entry);
      Handle<cl_program> program = detail::load_code(
          context,
          {{device, "", recipe.binary_options(), parts.at(0), bundle::read_answers(parts.at(1))}});
      base::log(recipe.key() + ": loaded cache");
      return program;
    } catch (const Error&) {
      store.erase(key);
    }
  }
  Handle<cl_program> program = build_with_driver(recipe, context, device);
  const std::string problem = store.insert(
      key, base::pack(std::vector{
               detail::program_binary(program.get(), device),
               bundle::write_answers({detail::ask_about(program.get(), device), {}, {}})}));
  base::log(recipe.key() +
            (problem.empty() ? ": stored in the cache" : ": not stored in the cache: ") + problem);
  return program;
}

Handle<cl_program> from_folder_or_cache(const std::string& folder, const bundle::Recipe& recipe,
                                        cl_context context, cl_device_id device) {
  try {
    Handle<cl_program> program;
    const detail::StoredCode code = detail::find_code(
        {folder}, recipe.key(), device, [&](const detail::StoredCode& each, const std::string&) {
          program = detail::load_code(context, {each});
        });
    base::log(recipe.key() + ": loaded " + code.image);
    return program;
  } catch (const Error& error) {
    base::log(recipe.key() + ": not from the recording: " + error.what());
  }
  return through_cache(recipe, context, device);
}

}  // namespace

cl_program Recording::build(ContextView context, DeviceView device, const std::string& source,
                            const std::string& options) const {
  Handle<cl_program> program;
  try {
    // The layer records only what the driver is given as source.
    if (base::environment("CLPC_RECORD").empty()) {
      program = from_folder_or_cache(folder_, {{bundle::source_unit(source, options)}},
                                     context.native(), device.native());
    }
  } catch (const std::runtime_error& error) {
    base::log(std::string{"the driver gets the source as it is: "} + error.what());
  }
  if (program.get() == nullptr) {
    program = build_with_driver({{{false, source, options}}}, context.native(), device.native());
  }
  return program.release();
}

}  // namespace clpc
