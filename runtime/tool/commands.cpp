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

/// A bundle of the same program that holds only the device's images.
std::string build_on(const DeviceAddress& address, format::Contents contents,
                     const NativeSettings& settings, std::ostream& log) {
  const detail::DeviceFacts& device = address.open();
  for (format::Variant& variant : contents.variants) {
    variant.images = take_native_images(contents.name, variant, device, settings, log);
  }
  return write_contents(contents);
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
    if (!done.insert(std::to_string(device.platform_index) + ":" + device.name).second) {
      continue;  // A second card of the same model.
    }
    // PoCL's binary is a copy of its cache folder, with whatever earlier runs left there.
    const process::ScratchFolder pocl_cache;
    process::Child child{[&](std::ostream& child_log) {
      setenv("POCL_CACHE_DIR", pocl_cache.path().c_str(), 1);
      return build_on(survey.addresses()[index], contents, settings, child_log);
    }};
    const std::string built = child.wait(seconds{arguments.timeout_seconds})
                                  .take(log, "while building '" + contents.name +
                                                 "', the driver of '" + device.name + "'");
    merge_into(contents, format::read_contents(format::Storage::owning(built)));
  }
  detail::write_file(arguments.output, write_contents(contents));
}

void load(const Arguments& arguments, std::ostream& out) {
  const format::Contents contents = format::open_contents(arguments.bundle);
  const Queue queue{arguments.selector};
  const Options options;

  const auto start = std::chrono::steady_clock::now();
  const format::Variant& variant = detail::choose_variant(contents, options, nullptr);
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
