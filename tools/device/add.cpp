#include <algorithm>
#include <set>

#include "base/paths.hpp"
#include "bundle/compressor/compressor.hpp"
#include "bundle/definitions.hpp"
#include "bundle/merge.hpp"
#include "devices/fit.hpp"
#include "tools/device/commands.hpp"
#include "tools/device/local_device.hpp"

namespace clpc::device_tool {
namespace {

namespace fs = std::filesystem;

struct Task {
  std::string input;
  std::string output;

  template <class Self, class Visit>
  static void with_fields(Self& self, Visit visit) {
    visit(self.input, self.output);
  }
};

/// Gives nothing. It has the form of a job.
std::string add_to_bundle(std::ostream& log, const std::vector<LocalDevice>& devices,
                          const Task& task, const bundle::Format& format) {
  bundle::Contents contents = bundle::read_contents(  // Verified before the long work.
      bundle::Storage::owning(write_contents(bundle::open_contents(task.input))));
  for (bundle::Variant& variant : contents.variants) {
    for (const LocalDevice& device : devices) {
      if (const std::string lack = missing_feature(variant, device.description); !lack.empty()) {
        log << "clpc: note: '" << contents.name << "' with "
            << definitions_text(variant.definitions) << " is left out for '"
            << device.description.name << "': " << lack << '\n';
        continue;
      }
      const bundle::Image binary = device.build(contents.name, variant, log);
      for (const bundle::Image& image : device.with_cubin(contents.name, variant, binary, log)) {
        add_image(variant, image);
      }
    }
  }
  // An installed bundle stays readable to its users, whatever the installer's umask is.
  std::error_code is_new;
  const fs::file_status earlier = fs::status(base::native_path(task.output), is_new);
  base::write_file(task.output, write_as(std::min(format, contents.format), contents));
  if (!is_new) {
    fs::permissions(base::native_path(task.output), earlier.permissions());
  }
  return {};
}

/// Fails here, before the long work, if a bundle cannot be read or its output cannot be written.
std::vector<Task> plan_tasks(const Arguments& arguments) {
  const bool ways[] = {!arguments.output.empty(), !arguments.output_folder.empty(),
                       arguments.in_place};
  if (std::count(std::begin(ways), std::end(ways), true) != 1) {
    throw base::setup_failure("add needs one of -o, --out-dir and --in-place");
  }
  if (!arguments.output.empty() && arguments.bundles.size() > 1) {
    throw base::setup_failure("-o takes one bundle: for several, use --in-place or --out-dir");
  }
  std::vector<Task> tasks;
  std::set<std::string> outputs;
  for (const std::string& input : arguments.bundles) {
    bundle::open_contents(input);
    std::string output = arguments.output;
    if (arguments.in_place) {
      output = base::path_text(fs::canonical(base::native_path(input)));
    } else if (!arguments.output_folder.empty()) {
      fs::create_directories(base::native_path(arguments.output_folder));
      output = base::path_under(arguments.output_folder,
                                base::path_text(base::native_path(input).filename()));
    }
    process::check_writable(output);
    if (outputs.insert(output).second) {
      tasks.push_back({input, output});
    } else if (!arguments.in_place) {
      throw base::setup_failure("two bundles would both be written to '" + output + "'");
    }
  }
  return tasks;
}

/// A bundle that fails stays as it was, and does not hold up the others.
void add_to_each(const std::vector<LocalDevice>& devices, const std::vector<Task>& tasks,
                 const Arguments& arguments, std::ostream& log) {
  base::Status worst = base::Status::success;
  process::Pool{arguments.jobs}.run(
      tasks.size(),
      [&](std::size_t task) {
        return process::job<add_to_bundle>(devices, tasks[task], arguments.format);
      },
      [&](std::size_t task, process::Outcome outcome) {
        try {
          outcome.take(log, "clpc-device");
        } catch (const base::Failure& failure) {
          const std::string message = "'" + tasks[task].input + "': " + failure.what();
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
  if (base::is_folder(arguments.bundles[0])) {
    add_to_recordings(arguments, log);
    return;
  }
  const std::vector<Task> tasks = plan_tasks(arguments);
  const Survey survey = survey_machine(arguments, log);
  const std::vector<LocalDevice> devices = choose_devices(survey, arguments);
  if (tasks.size() == 1) {
    add_to_bundle(log, devices, tasks.front(), arguments.format);
  } else {
    add_to_each(devices, tasks, arguments, log);
  }
}

}  // namespace clpc::device_tool
