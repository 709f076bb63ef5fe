// `clpc-device add DIR`: this machine's native images for a recording.
#include <algorithm>

#include "base/hash.hpp"
#include "base/packing.hpp"
#include "bundle/packed_images.hpp"
#include "devices/drivers.hpp"
#include "devices/fit.hpp"
#include "devices/identity.hpp"
#include "runtime/loading/driver_options.hpp"
#include "runtime/recording/serving.hpp"
#include "tools/device/local_device.hpp"
#include "tools/device/pocl_launches.hpp"
#include "tools/device/recipe_building.hpp"
#include "tools/recordings/each_program.hpp"

namespace clpc::device_tool {
namespace {

using recording::Recorded;

/// Empty unless the driver compiles at launches.
std::set<std::string> launches_of(const Recorded& program, const devices::Description& device) {
  std::set<std::string> names;
  for (const auto& [kernel, ranges] : program.ranges) {
    for (const recording::Range& range : ranges) {
      if (has_quirk(device, devices::Quirk::compiles_at_launch)) {
        names.insert(launch_name(kernel, range, device.compute_units));
      }
    }
  }
  return names;
}

std::string stamp_for(const Recorded& program, const LocalDevice& device) {
  const bool lacks_ptxas =
      has_quirk(device.description, devices::Quirk::gives_ptx) && device.settings.ptxas.empty();
  return base::digest(base::pack(driver_identity(device.description), lacks_ptxas,
                                 launches_of(program, device.description)));
}

/// None if another process has to take the binary.
std::vector<bundle::Image> build_recorded(const Recorded& program, recording::ImageAnswers about,
                                          const detail::LiveDevice& device,
                                          const std::string& pocl_cache) {
  const recording::Recipe& recipe = program.recipe;
  const process::ScratchFolder scratch;
  const auto [built, answers] = build_recipe(recipe, device, scratch.path());
  if (compile_launches_on_pocl(built.get(), program.ranges, device, pocl_cache)) {
    return {};
  }
  about.answers = answers;
  about.answers.kernels = detail::ask_about_kernels(built.get());
  bundle::Image image = native_image_of(built.get(), device, recipe.binary_options());
  image.answers = write_answers(about);
  detail::load_code(device.shared_context(),
                    {{device.native(), image.name, detail::driver_options(image, {}, device),
                      image.payload.copy(), about}});
  return {image};
}

/// `answers` are those that the image starts with.
std::string build_in_job(std::ostream& /*log*/, const LocalDevice& device,
                         const std::string& pocl_cache, const recording::Location& location,
                         const std::string& answers, const bool& with_ranges) {
  Recorded program = read_recorded(location);
  if (!with_ranges) {
    program.ranges.clear();
  }
  const detail::LiveDevice& live = device.open(pocl_cache);
  try {
    return bundle::pack_images(
        build_recorded(program, recording::read_answers(answers), live, pocl_cache));
  } catch (const Error& error) {
    throw base::kernel_failure("cannot build '" + location.key + "' for '" + live.name +
                               "': " + error.what());
  }
}

std::vector<bundle::Image> images_for(const recording::Location& location, const Recorded& program,
                                      const LocalDevice& device, std::ostream& log) {
  const std::string& key = location.key;
  const std::string answers = recording::write_answers({{},
                                                        program.recipe.unit_keys(),
                                                        stamp_for(program, device),
                                                        launches_of(program, device.description)});
  const process::ScratchFolder pocl_cache;
  const auto build = [&](bool with_ranges) {
    return device.make(
        key, process::job<build_in_job>(device, pocl_cache.path(), location, answers, with_ranges),
        log);
  };
  std::vector<bundle::Image> images = build(true);
  if (images.empty()) {
    images = build(false);
  }
  bundle::Variant variant;
  for (const std::string& name :
       recording::read_answers(images.at(0).answers).answers.kernel_names()) {
    variant.kernels.emplace_back().name = name;
  }
  return device.with_cubin(key, variant, images[0], log);
}

bool was_built_by_driver_of(const Recorded& program, const LocalDevice& device) {
  return std::any_of(program.devices.begin(), program.devices.end(),
                     [&](const recording::RecordedDevice& each) {
                       return each.status == 0 &&
                              each.description.platform_name == device.description.platform_name;
                     });
}

bool was_refused_by(const Recorded& program, const LocalDevice& device) {
  const recording::RecordedDevice* same = program.find(device.description);
  return same != nullptr && same->status != 0;
}

bool fits(const bundle::Image& image, const devices::Description& device) {
  const devices::CompilerTest unknown = [](const std::string&, const std::string&) {
    return false;
  };
  return devices::objection_to(image, device, unknown).empty();
}

/// Those that the recording's own bundle has no machine code for.
std::vector<LocalDevice> unserved(const recording::Location& shipped,
                                  std::vector<LocalDevice> devices) {
  const std::vector<bundle::Image> images = read_precompiled(shipped).images;
  const auto is_served = [&](const LocalDevice& device) {
    return std::any_of(images.begin(), images.end(), [&](const bundle::Image& image) {
      return image.kind == bundle::ImageKind::machine_code && fits(image, device.description) &&
             device.loads(image);
    });
  };
  devices.erase(std::remove_if(devices.begin(), devices.end(), is_served), devices.end());
  return devices;
}

/// A warmed folder is this machine's alone, so it keeps nothing for drivers or programs that are
/// gone.
void drop_outdated(const std::string& output, const std::vector<std::string>& folders,
                   const Survey& survey, std::ostream& log) {
  std::size_t dropped = 0;
  for (const recording::Location& bundle : recording::programs_in(output, ".clpb")) {
    const bool is_wanted =
        std::any_of(folders.begin(), folders.end(), [&](const std::string& folder) {
          return recording::Location{folder, bundle.key}.has(".json");
        });
    dropped += drop_images(bundle, [&](const bundle::Image& image) {
      const auto& all = survey.devices();
      return !is_wanted || (!recording::is_failure_image(image) &&
                            std::none_of(all.begin(), all.end(),
                                         [&](const auto& device) { return fits(image, device); }));
    });
  }
  tidy_unit_lists(recording::FolderWriter{output});
  if (dropped != 0) {
    log << "clpc: dropped " << recordings::counted(dropped, "image")
        << " of drivers or programs that are gone\n";
  }
}

/// An application often has other code for other drivers. So where it was recorded on one of this
/// machine's, a failure on the others is only a warning.
bool add_to_program(const recording::Location& location, const recording::Location& bundle,
                    const Recorded& program, const std::vector<LocalDevice>& devices,
                    bundle::Format format, std::ostream& log) {
  const bool is_at_home = std::any_of(
      devices.begin(), devices.end(),
      [&](const LocalDevice& device) { return was_built_by_driver_of(program, device); });
  const recording::Precompiled present = read_precompiled(bundle);
  bool has_built = false;
  bool has_failed = false;
  for (const LocalDevice& device : devices) {
    try {
      if (!was_refused_by(program, device) && !present.has(stamp_for(program, device), format)) {
        recordings::store_images(bundle, images_for(location, program, device, log), format);
        has_built = true;
      }
    } catch (const base::Failure& failure) {
      if (!is_at_home || was_built_by_driver_of(program, device)) {
        base::report(failure, log);
        has_failed = true;
      } else if (device.settings.warnings) {
        base::warn(log, failure.what());
      }
    }
  }
  return has_failed ? throw base::ReportedFailure{} : has_built;
}

std::string add_in_job(std::ostream& log, const recording::Location& location,
                       const recording::Location& bundle, const std::vector<LocalDevice>& devices,
                       const bool& is_elsewhere, const bundle::Format& format) {
  const auto add = [&](const recording::Location&, const Recorded& program, std::ostream&) {
    return add_to_program(location, bundle, program,
                          is_elsewhere ? unserved(location, devices) : devices, format, log);
  };
  return recordings::precompile_one(location, bundle, add, log);
}

}  // namespace

void add_to_recordings(const Arguments& arguments, std::ostream& log) {
  const std::string& output = arguments.output_folder;
  if (!arguments.output.empty()) {
    throw base::setup_failure(
        "a recording is warmed in its place, or into the folder of --out-dir");
  }
  std::for_each(arguments.bundles.begin(), arguments.bundles.end(), recordings::require_programs);
  const Survey survey = survey_machine(arguments, log);
  const std::vector<LocalDevice> devices = choose_devices(survey, arguments);
  if (!output.empty()) {
    if (!recording::programs_in(recording::FolderWriter{output}.folder()).empty()) {
      throw base::setup_failure(
          "'" + output + "' is a recording; --out-dir takes a folder for this machine alone");
    }
    drop_outdated(output, arguments.bundles, survey, log);
  }
  base::Status worst = base::Status::success;
  const auto add = [&](const recording::Location& location, const recording::Location& bundle) {
    return process::job<add_in_job>(location, bundle, devices, !output.empty(), arguments.format);
  };
  for (const std::string& folder : arguments.bundles) {
    worst = std::max(worst, recordings::precompile_each(folder, output.empty() ? folder : output,
                                                        arguments.jobs, "native", add, log));
  }
  if (worst != base::Status::success) {
    throw base::ReportedFailure{worst};
  }
}

}  // namespace clpc::device_tool
