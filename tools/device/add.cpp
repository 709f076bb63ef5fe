#include <algorithm>
#include <filesystem>
#include <set>

#include "bundle/compressor/compressor.hpp"
#include "bundle/definitions.hpp"
#include "bundle/merge.hpp"
#include "devices/fit.hpp"
#include "tools/device/commands.hpp"
#include "tools/device/local_device.hpp"

namespace clpc::device_tool {
namespace {

namespace fs = std::filesystem;

struct Job {
  std::string input;
  std::string output;
};

void add_to_bundle(const std::vector<LocalDevice>& devices, const Job& job, bundle::Format format,
                   std::ostream& log) {
  bundle::Contents contents = bundle::read_contents(  // Verified before the long work.
      bundle::Storage::owning(write_contents(bundle::open_contents(job.input))));
  for (bundle::Variant& variant : contents.variants) {
    for (const LocalDevice& device : devices) {
      if (const std::string lack = missing_feature(variant, device.description); !lack.empty()) {
        log << "clpc: note: '" << contents.name << "' with "
            << definitions_text(variant.definitions) << " is left out for '"
            << device.description.name << "': " << lack << '\n';
        continue;
      }
      const LocalDevice::Maker take = [&](const detail::LiveDevice& live, std::ostream& child_log) {
        return std::vector{
            take_native_image(contents.name, variant, live, device.settings, child_log)};
      };
      const bundle::Image binary = device.make(contents.name, {}, take, log)[0];
      for (const bundle::Image& image : device.with_cubin(contents.name, variant, binary, log)) {
        add_image(variant, image);
      }
    }
  }
  // An installed bundle stays readable to its users, whatever the installer's umask is.
  std::error_code is_new;
  const fs::file_status earlier = fs::status(job.output, is_new);
  base::write_file(job.output, write_as(std::min(format, contents.format), contents));
  if (!is_new) {
    fs::permissions(job.output, earlier.permissions());
  }
}

/// Fails here, before the long work, if a bundle cannot be read or its output cannot be written.
std::vector<Job> plan_jobs(const Arguments& arguments) {
  const bool ways[] = {!arguments.output.empty(), !arguments.output_folder.empty(),
                       arguments.in_place};
  if (std::count(std::begin(ways), std::end(ways), true) != 1) {
    throw base::setup_failure("add needs one of -o, --out-dir and --in-place");
  }
  if (!arguments.output.empty() && arguments.bundles.size() > 1) {
    throw base::setup_failure("-o takes one bundle: for several, use --in-place or --out-dir");
  }
  std::vector<Job> jobs;
  std::set<std::string> outputs;
  for (const std::string& input : arguments.bundles) {
    bundle::open_contents(input);
    std::string output = arguments.output;
    if (arguments.in_place) {
      output = fs::canonical(input);
    } else if (!arguments.output_folder.empty()) {
      fs::create_directories(arguments.output_folder);
      output = arguments.output_folder / fs::path{input}.filename();
    }
    process::check_writable(output);
    if (outputs.insert(output).second) {
      jobs.push_back({input, output});
    } else if (!arguments.in_place) {
      throw base::setup_failure("two bundles would both be written to '" + output + "'");
    }
  }
  return jobs;
}

/// A bundle that fails stays as it was, and does not hold up the others.
void add_to_each(const std::vector<LocalDevice>& devices, const std::vector<Job>& jobs,
                 const Arguments& arguments, std::ostream& log) {
  base::Status worst = base::Status::success;
  process::Pool{arguments.jobs}.run(
      jobs.size(),
      [&](std::size_t task, std::ostream& child_log) {
        add_to_bundle(devices, jobs[task], arguments.format, child_log);
        return std::string{};
      },
      [&](std::size_t task, process::Outcome outcome) {
        try {
          outcome.take(log, "clpc-device");
        } catch (const base::Failure& failure) {
          const std::string message = "'" + jobs[task].input + "': " + failure.what();
          worst = std::max(worst, base::report(base::Failure{failure.status(), message}, log));
        }
      });
  if (worst != base::Status::success) {
    throw base::ReportedFailure{worst};
  }
}

}  // namespace

void add(const Arguments& arguments, std::ostream& log) {
  const devices::Selector well_formed{arguments.selector};
  if (fs::is_directory(arguments.bundles[0])) {
    add_to_recordings(arguments, log);
    return;
  }
  const std::vector<Job> jobs = plan_jobs(arguments);
  const Survey survey = survey_machine(arguments, log);
  const std::vector<LocalDevice> devices = choose_devices(survey, arguments);
  if (jobs.size() == 1) {
    add_to_bundle(devices, jobs.front(), arguments.format, log);
  } else {
    add_to_each(devices, jobs, arguments, log);
  }
}

}  // namespace clpc::device_tool
