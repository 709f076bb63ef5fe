#include "tool/commands.hpp"

#include <algorithm>
#include <chrono>
#include <set>
#include <sstream>

#include "clpc/clpc.hpp"
#include "format/merge.hpp"
#include "loading/load.hpp"
#include "process/ptxas.hpp"
#include "tool/native_images.hpp"
#include "tool/survey.hpp"

namespace clpc::tool {
namespace {

using std::chrono::seconds;

Survey survey_machine(const Arguments& arguments, std::ostream& log) {
  constexpr unsigned longest_start = 60;
  std::ostringstream ignored;
  return {seconds{std::min(arguments.timeout_seconds, longest_start)},
          arguments.no_warnings || arguments.quiet_start ? ignored : log};
}

using ImageMaker =
    std::function<format::Image(const format::Variant&, const detail::DeviceFacts&, std::ostream&)>;

/// The same program with only the image that `make` gives for each variant, in a child process.
format::Contents make_on_device(const DeviceAddress& address, const std::string& device_name,
                                format::Contents contents, const ImageMaker& make,
                                const Arguments& arguments, std::ostream& log) {
  // PoCL's binary is a copy of its cache folder, with whatever earlier runs left there.
  const process::ScratchFolder pocl_cache;
  process::Child child{[&](std::ostream& child_log) {
    setenv("POCL_CACHE_DIR", pocl_cache.path().c_str(), 1);
    const detail::DeviceFacts& device = address.open();
    for (format::Variant& variant : contents.variants) {
      variant.images = {make(variant, device, child_log)};
    }
    return write_contents(contents);
  }};
  return format::read_contents(
      format::Storage::owning(child.wait(seconds{arguments.timeout_seconds})
                                  .take(log, "while building '" + contents.name +
                                                 "', the driver of '" + device_name + "'")));
}

void add_device_images(format::Contents& contents, const DeviceAddress& address,
                       const std::string& device_name, const NativeSettings& settings,
                       const Arguments& arguments, std::ostream& log) {
  const format::Contents binaries = make_on_device(
      address, device_name, contents,
      [&](const format::Variant& variant, const detail::DeviceFacts& device,
          std::ostream& child_log) {
        return take_native_image(contents.name, variant, device, settings, child_log);
      },
      arguments, log);
  merge_into(contents, binaries);
  if (binaries.variants[0].images[0].kind != format::ImageKind::assembly) {
    return;
  }
  // Going without a cubin costs only speed, so even a driver that crashes on it is just a warning.
  try {
    merge_into(
        contents,
        make_on_device(
            address, device_name, binaries,
            [&](const format::Variant& variant, const detail::DeviceFacts& device, std::ostream&) {
              return assemble_cubin(variant, variant.images[0], device, settings.ptxas);
            },
            arguments, log));
  } catch (const process::Failure& failure) {
    if (settings.warnings) {
      process::warn(log, "'" + device_name +
                             "' gets PTX only, which its driver must still compile at start-up: " +
                             failure.what());
    }
  }
}

}  // namespace

void list(const Arguments& arguments, std::ostream& out, std::ostream& log) {
  const detail::Selector selector{arguments.selector};
  const Survey survey = survey_machine(arguments, log);
  Json platforms = survey.platforms();
  if (!arguments.selector.empty() || survey.summaries().empty()) {
    for (Json& platform : platforms) {
      platform["devices"].clear();
    }
    for (const std::size_t index : selector.require(survey.summaries())) {
      const detail::DeviceSummary& device = survey.summaries()[index];
      platforms[device.platform_index]["devices"].push_back(
          survey.platforms()[device.platform_index]["devices"][device.device_index]);
    }
    platforms.erase(
        std::remove_if(platforms.begin(), platforms.end(),
                       [](const Json& platform) { return platform["devices"].empty(); }),
        platforms.end());
  }
  std::ostringstream text;
  if (arguments.json) {
    text << json_text({{"platforms", platforms}}) << '\n';
  } else {
    print_platforms(platforms, text);
  }
  if (arguments.output.empty()) {
    out << text.str();
  } else {
    detail::write_file(arguments.output, text.str());
  }
}

void add(const Arguments& arguments, std::ostream& log) {
  const detail::Selector selector{arguments.selector};
  const NativeSettings settings{process::find_ptxas(arguments.ptxas), arguments.verbose,
                                !arguments.no_warnings};
  format::Contents contents = format::open_contents(arguments.bundle);
  // Read whole, and so verified, before any child shares the open file.
  contents = format::read_contents(format::Storage::owning(write_contents(contents)));
  process::check_writable(arguments.output);

  const Survey survey = survey_machine(arguments, log);
  std::set<std::string> done;
  for (const std::size_t index : selector.require(survey.summaries())) {
    const detail::DeviceSummary& device = survey.summaries()[index];
    // A second card of the same model needs no image of its own.
    if (done.insert(std::to_string(device.platform_index) + ":" + device.name).second) {
      add_device_images(contents, survey.addresses()[index], device.name, settings, arguments, log);
    }
  }
  detail::write_file(arguments.output, write_contents(contents));
}

void load(const Arguments& arguments, std::ostream& out) {
  const format::Contents contents = format::open_contents(arguments.bundle);
  const Queue queue{arguments.selector};
  const Options options;

  const auto start = std::chrono::steady_clock::now();
  const format::Variant& variant = detail::choose_variant(contents, nullptr, {});
  detail::Loaded loaded;
  try {
    loaded = detail::load_best(contents.name, {variant, options, queue.context(),
                                               detail::DeviceFacts::of(queue.device().native())});
  } catch (const Error& error) {
    throw process::kernel_failure(error.what());
  }
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  Json report{{"device", queue.device().name()},
              {"image", loaded.image},
              {"kernels", Json::array()},
              {"milliseconds", time.count()},
              {"skipped", Json::array()}};
  for (std::size_t i = 0; i < variant.kernels.size(); ++i) {
    if (loaded.built.kernels[i].get() != nullptr) {
      report["kernels"].push_back(variant.kernels[i].name);
    }
  }
  for (const detail::Skipped& skipped : loaded.skipped) {
    report["skipped"].push_back({{"image", skipped.image}, {"reason", skipped.reason}});
  }
  if (arguments.json) {
    out << json_text(report) << '\n';
    return;
  }
  for (const detail::Skipped& skipped : loaded.skipped) {
    out << "passed over " << skipped.image << ": " << skipped.reason << '\n';
  }
  const std::size_t count = report["kernels"].size();
  out.precision(1);
  out << "loaded " << loaded.image << " on '" << queue.device().name() << "': " << count
      << (count == 1 ? " kernel in " : " kernels in ") << std::fixed << time.count() << " ms\n";
}

}  // namespace clpc::tool
