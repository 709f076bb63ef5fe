#include <algorithm>

#include <csignal>
#include "base/hash.hpp"
#include "base/packing.hpp"
#include "base/process/foreground.hpp"
#include "base/text.hpp"
#include "compiler/cache/identity.hpp"
#include "compiler/pipeline/build.hpp"
#include "devices/best_target.hpp"
#include "devices/tools/device_tool.hpp"
#include "recording/files/nearest.hpp"
#include "tools/clpc/commands.hpp"
#include "tools/clpc/recorded_gpu_images.hpp"
#include "tools/recordings/each_program.hpp"

namespace clpc::tools {
namespace {

using recording::Recorded;
using recording::RecordedDevice;

constexpr const char* recorded_gpus = "recorded";

base::Status precompile_natively(const std::string& target, const Arguments& arguments) {
  std::vector<std::string> command{
      devices::device_tool_path(),    "add",       "-j",
      std::to_string(arguments.jobs), "--timeout", std::to_string(arguments.tools.timeout_seconds)};
  if (const std::size_t colon = target.find(':'); colon != std::string::npos) {
    command.push_back("--device=" + target.substr(colon + 1));
  }
  if (!arguments.tools.ptxas.empty()) {
    command.push_back("--ptxas=" + arguments.tools.ptxas);
  }
  if (arguments.format == bundle::Format::plain) {
    command.emplace_back("--no-compress");
  }
  command.insert(command.end(), {"--", arguments.inputs[0]});
  const int status = process::run_in_foreground(command);
  if (const int signal = status - 128; signal == SIGTERM || signal == SIGINT || signal == SIGHUP) {
    std::raise(signal);
  }
  return static_cast<base::Status>(std::min(status, 2));
}

/// A target, with the recorded device that it stands for, if any.
struct GpuJob {
  PlannedTarget planned;
  const RecordedDevice* device;
};

/// Changes with all that an image is made from, other than the program.
std::string stamp_of(const Plan& plan) {
  const Target* target = plan.targets[0].target.get();
  const Environment& environment = plan.targets[0].environment;
  return base::digest(base::pack(compiler_identity(own_file()), tools_identity(plan),
                                 target->name(), environment.triple, environment.clang_options,
                                 environment.extensions, environment.unannounced,
                                 environment.for_cpp, environment.errors, environment.macros));
}

class GpuPrecompiler {
 public:
  GpuPrecompiler(const Arguments& arguments, std::vector<std::string> names, std::ostream& log)
      : arguments_{arguments}, wants_recorded_{std::erase(names, recorded_gpus) != 0} {
    for (const auto& target : find_targets(arguments.target_table, names, arguments.tools)) {
      if (target->vendor().empty()) {
        throw base::setup_failure("a recording holds machine code, which '" + target->name() +
                                  "' does not give");
      }
      named_.push_back({target, target->environment(log)});
    }
  }

  bool operator()(const recording::Location& location, const Recorded& program,
                  std::ostream& log) const {
    const recording::Precompiled present = read_precompiled(location);
    bool has_built = false;
    for (const GpuJob& job : jobs_for(program, log)) {
      Plan plan;
      plan.targets = {job.planned};
      plan.with_source = false;
      const bool recompiles = arguments_.recordings.recompiles;
      const bool has_ptx = !recompiles && job.device != nullptr && !job.device->ptx.empty();
      const std::string stamp = base::digest(stamp_of(plan) + (has_ptx ? job.device->ptx : ""));
      if (!present.has(stamp, arguments_.format)) {
        std::vector<bundle::Image> images =
            has_ptx ? assemble_recorded(program.recipe, *job.device, arguments_.tools)
                    : compile_recorded(location, program, job.device, plan, log);
        for (bundle::Image& image : images) {
          image.answers = recording::write_answers(
              {recording::read_answers(image.answers).answers, program.recipe.unit_keys(), stamp});
        }
        recordings::store_images(location, images, arguments_.format);
        has_built = true;
      }
      if (recompiles) {
        has_built |= drop_assembled(location, job.planned.target->name());
      }
    }
    return has_built;
  }

 private:
  std::vector<GpuJob> jobs_for(const Recorded& program, std::ostream& log) const {
    std::vector<GpuJob> jobs;
    for (const PlannedTarget& planned : named_) {
      const auto same = std::ranges::find_if(program.devices, [&](const RecordedDevice& device) {
        return device.status == 0 && gpu_target_for(device.description) == planned.target->name();
      });
      jobs.push_back({planned, same != program.devices.end() ? &*same : nullptr});
    }
    for (const RecordedDevice& device : program.devices) {
      if (const std::string name = gpu_target_for(device.description);
          wants_recorded_ && !name.empty() && device.status == 0) {
        const auto target = find_targets(arguments_.target_table, {name}, arguments_.tools)[0];
        const Environment own = target->environment(log);
        // A vendor's own compiler has its own macros.
        jobs.push_back(
            {{target, target->builds_from_images() ? own : own.as_on(device.description)},
             &device});
      }
    }
    if (jobs.empty() && arguments_.targets.size() == 1) {
      throw base::setup_failure("it was recorded on '" + program.devices[0].description.name +
                                "', and on no GPU that has a target; use -t native on such a "
                                "device, or record with --as");
    }
    return jobs;
  }

  const Arguments& arguments_;
  bool wants_recorded_;
  std::vector<PlannedTarget> named_;
};

/// Applications write other programs for other devices.
void note_unrecorded_targets(const std::string& folder, std::vector<std::string> targets,
                             std::ostream& log) {
  std::erase(targets, recorded_gpus);
  const std::vector<Recorded> programs =
      targets.empty() ? std::vector<Recorded>{} : recording::read_all({folder});
  for (const std::string& target : targets) {
    const auto count = std::ranges::count_if(programs, [&](const Recorded& program) {
      return std::ranges::none_of(program.devices, [&](const RecordedDevice& device) {
        return gpu_target_for(device.description) == target;
      });
    });
    if (count != 0) {
      log << "clpc: note: " << recordings::counted(static_cast<std::size_t>(count), "program")
          << (count == 1 ? " was" : " were") << " never recorded for " << target
          << ", where the application may ask for others; see 'clpc record --as'\n";
    }
  }
}

}  // namespace

base::Status precompile(const Arguments& arguments, std::ostream& log) {
  const std::string& folder = arguments.inputs[0];
  recordings::require_programs(folder);
  std::vector<std::string> native;
  std::vector<std::string> gpus;
  for (const std::string& name :
       arguments.targets.empty() ? std::vector<std::string>{"native"} : arguments.targets) {
    (is_named_under(name, "native") ? native : gpus).push_back(name);
  }
  base::Status worst = base::Status::success;
  if (!gpus.empty()) {
    note_unrecorded_targets(folder, gpus, log);
    const GpuPrecompiler compiler{arguments, gpus, log};
    const auto job_for = [&](const recording::Location& program,
                             const recording::Location& bundle) {
      return process::forked([&compiler, program, bundle](std::ostream& child_log) {
        return recordings::precompile_one(program, bundle, compiler, child_log);
      });
    };
    worst = recordings::precompile_each(folder, folder, arguments.jobs, base::join(gpus, ", "),
                                        job_for, log);
  }
  for (const std::string& target : native) {
    worst = std::max(worst, precompile_natively(target, arguments));
  }
  return worst;
}

}  // namespace clpc::tools
