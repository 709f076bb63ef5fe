#include <algorithm>
#include <filesystem>
#include <set>

#include "bundle/merge.hpp"
#include "devices/ptxas/ptxas.hpp"
#include "tools/device/commands.hpp"
#include "tools/device/native_images.hpp"
#include "tools/device/survey.hpp"

namespace clpc::device_tool {
namespace {

namespace fs = std::filesystem;

struct Device {
  std::string name;
  DeviceAddress address;
};

struct Job {
  std::string input;
  std::string output;
};

class Adder {
 public:
  Adder(const Arguments& arguments, NativeSettings settings, const Survey& survey,
        const devices::Selector& selector)
      : time_limit_{arguments.timeout_seconds}, settings_{std::move(settings)} {
    std::set<std::string> seen;
    for (const std::size_t index : selector.require(survey.devices())) {
      const devices::Description& device = survey.devices()[index];
      // A second card of the same model needs no image of its own.
      if (seen.insert(std::to_string(survey.addresses()[index].listed_platform) + ":" + device.name)
              .second) {
        devices_.push_back({device.name, survey.addresses()[index]});
      }
    }
  }

  void add(const Job& job, std::ostream& log) const {
    // Read whole, and so verified, before any child shares the open file.
    bundle::Contents contents = bundle::read_contents(
        bundle::Storage::owning(write_contents(bundle::open_contents(job.input))));
    for (bundle::Variant& variant : contents.variants) {
      for (const Device& device : devices_) {
        add_images(contents.name, variant, device, log);
      }
    }
    // An installed bundle stays readable to its users, whatever the installer's umask is.
    std::error_code is_new;
    const fs::file_status earlier = fs::status(job.output, is_new);
    base::write_file(job.output, write_contents(contents));
    if (!is_new) {
      fs::permissions(job.output, earlier.permissions());
    }
  }

 private:
  using Maker = std::function<bundle::Image(const detail::LiveDevice&, std::ostream&)>;

  /// Each image has a process of its own, since PoCL reads only once which forms to put in one.
  bundle::Image make_in_child(const std::string& program_name, const Device& device,
                              const Maker& make, std::ostream& log) const {
    // PoCL's binary is a copy of its cache folder, with whatever earlier runs left there.
    const process::ScratchFolder pocl_cache;
    process::Child child{[&](std::ostream& child_log) {
      setenv("POCL_CACHE_DIR", pocl_cache.path().c_str(), 1);
      return bundle::write_images({make(device.address.open(), child_log)});
    }};
    std::string bytes = child.wait(time_limit_)
                            .take(log, "while building '" + program_name + "', the driver of '" +
                                           device.name + "'");
    return bundle::read_images(std::move(bytes))[0];
  }

  void add_images(const std::string& program_name, bundle::Variant& variant, const Device& device,
                  std::ostream& log) const {
    const bundle::Image binary = make_in_child(
        program_name, device,
        [&](const detail::LiveDevice& live, std::ostream& child_log) {
          return take_native_image(program_name, variant, live, settings_, child_log);
        },
        log);
    add_image(variant, binary);
    if (binary.kind != bundle::ImageKind::assembly) {
      return;
    }
    const Maker assemble = [&](const detail::LiveDevice& live, std::ostream&) {
      return assemble_cubin(variant, binary, live, settings_.ptxas);
    };
    // Going without a cubin costs only speed, so even a driver that crashes on it is a warning.
    try {
      add_image(variant, make_in_child(program_name, device, assemble, log));
    } catch (const base::Failure& failure) {
      if (settings_.warnings) {
        base::warn(log, "'" + device.name +
                            "' gets PTX only, which its driver must still compile at start-up: " +
                            failure.what());
      }
    }
  }

  std::chrono::seconds time_limit_;
  NativeSettings settings_;
  std::vector<Device> devices_;
};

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
void add_to_each(const Adder& adder, const std::vector<Job>& jobs, unsigned at_once,
                 std::ostream& log) {
  base::Status worst = base::Status::success;
  process::Pool{at_once}.run(
      jobs.size(),
      [&](std::size_t task, std::ostream& child_log) {
        adder.add(jobs[task], child_log);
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
  const devices::Selector selector{arguments.selector};
  const NativeSettings settings{devices::find_ptxas(arguments.ptxas), arguments.verbose,
                                !arguments.no_warnings};
  const std::vector<Job> jobs = plan_jobs(arguments);
  const Survey survey = survey_machine(arguments, log);
  const Adder adder{arguments, settings, survey, selector};
  if (jobs.size() == 1) {
    adder.add(jobs.front(), log);
  } else {
    add_to_each(adder, jobs, arguments.jobs, log);
  }
}

}  // namespace clpc::device_tool
