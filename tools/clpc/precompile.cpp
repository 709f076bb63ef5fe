#include <algorithm>

#include <csignal>
#include "base/hash.hpp"
#include "base/packing.hpp"
#include "base/process/foreground.hpp"
#include "base/text.hpp"
#include "bundle/compressor/compressor.hpp"
#include "compiler/cache/identity.hpp"
#include "compiler/pipeline/build.hpp"
#include "devices/best_target.hpp"
#include "devices/tools/device_tool.hpp"
#include "tools/clpc/commands.hpp"
#include "tools/clpc/recorded_inputs.hpp"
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
  const auto& [target, environment, is_default] = plan.targets[0];
  return base::digest(base::pack(compiler_identity(own_file()), tools_identity(plan),
                                 target->name(), environment.triple, environment.clang_options,
                                 environment.extensions, environment.unannounced,
                                 environment.for_cpp, environment.errors, environment.macros));
}

/// Each image's `answers` have only its kernels' names.
std::vector<bundle::Image> compile_recorded(const recording::Location& location,
                                            const Recorded& program, const Plan& plan,
                                            std::ostream& log) {
  const RecordedInputs recorded{location, program};
  std::vector<Input> inputs = recorded.inputs();
  for (Input& input : inputs) {
    input.options.warning_options = {"-w"};
    if (input.options.driver_options() != inputs[0].options.driver_options()) {
      throw base::kernel_failure("the units of '" + location.file("") +
                                 "' differ in their -cl- options, so only a driver can link them");
    }
  }
  BuiltProgram built = build_program(location.key, inputs, plan, log);
  for (const std::string& path : built.dependencies) {
    if (recorded.stored_path(path).empty()) {
      throw base::kernel_failure("'" + location.file("") + "' reads '" + path +
                                 "', which was not recorded");
    }
  }
  bundle::Variant& variant = built.contents.variants[0];
  for (bundle::Image& image : variant.images) {
    recording::Answers answers{{}, {}, {}, true};
    for (const bundle::Kernel& kernel : variant.kernels) {
      if (image.usage.empty() ||
          std::ranges::count(image.usage, kernel.name, &bundle::KernelUsage::kernel) != 0) {
        answers.kernels.push_back({kernel.name});
      }
    }
    image.answers = recording::write_answers({answers});
  }
  return std::move(variant.images);
}

/// A device's own answers hold only for an image with the same kernels.
recording::Answers answers_for(const bundle::Image& image, const RecordedDevice* device) {
  recording::Answers own = recording::read_answers(image.answers).answers;
  if (device == nullptr || device->is_posed) {
    return own;
  }
  const recording::Answers recorded{{}, {}, device->kernels};
  return std::ranges::is_permutation(own.kernel_names(), recorded.kernel_names()) ? recorded : own;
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
      const std::string stamp = stamp_of(plan);
      if (!present.has(stamp, arguments_.format)) {
        std::vector<bundle::Image> images = compile_recorded(location, program, plan, log);
        for (bundle::Image& image : images) {
          image.payload = compressed(image.payload);
          image.answers = recording::write_answers(
              {answers_for(image, job.device), program.recipe.unit_keys(), stamp});
        }
        add_images(location, {images}, arguments_.format);
        has_built = true;
      }
    }
    return has_built;
  }

 private:
  std::vector<GpuJob> jobs_for(const Recorded& program, std::ostream& log) const {
    std::vector<GpuJob> jobs;
    for (const PlannedTarget& planned : named_) {
      jobs.push_back({planned, nullptr});
    }
    for (const RecordedDevice& device : program.devices) {
      if (const std::string name = gpu_target_for(device.description);
          wants_recorded_ && !name.empty() && device.status == 0) {
        const auto target = find_targets(arguments_.target_table, {name}, arguments_.tools)[0];
        jobs.push_back({{target, target->environment(log).as_on(device.description)}, &device});
      }
    }
    if (jobs.empty() && arguments_.targets.size() == 1) {
      throw base::setup_failure("it was recorded on '" + program.devices[0].description.name +
                                "', and on no NVIDIA or AMD GPU; use -t native on such a device");
    }
    return jobs;
  }

  const Arguments& arguments_;
  bool wants_recorded_;
  std::vector<PlannedTarget> named_;
};

}  // namespace

base::Status precompile(const Arguments& arguments, std::ostream& log) {
  const std::string& folder = arguments.inputs[0];
  recordings::require_programs(folder);
  std::vector<std::string> native;
  std::vector<std::string> gpus;
  for (const std::string& name :
       arguments.targets.empty() ? std::vector<std::string>{"native"} : arguments.targets) {
    ((name + ":").starts_with("native:") ? native : gpus).push_back(name);
  }
  base::Status worst = base::Status::success;
  if (!gpus.empty()) {
    worst = recordings::precompile_each(folder, folder, arguments.jobs, base::join(gpus, ", "),
                                        GpuPrecompiler{arguments, gpus, log}, log);
  }
  for (const std::string& target : native) {
    worst = std::max(worst, precompile_natively(target, arguments));
  }
  return worst;
}

}  // namespace clpc::tools
