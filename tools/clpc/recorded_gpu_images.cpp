#include "tools/clpc/recorded_gpu_images.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "compiler/pipeline/build.hpp"
#include "devices/best_target.hpp"
#include "devices/fit.hpp"
#include "devices/gpu_rules.hpp"
#include "devices/tools/ptxas.hpp"
#include "recording/files/images.hpp"
#include "source/directives.hpp"
#include "source/reading.hpp"
#include "tools/clpc/recorded_inputs.hpp"

namespace clpc::tools {
namespace {

using bundle::Image;
using recording::Answers;
using recording::RecordedDevice;

/// Before clpc's own code for any architecture.
constexpr std::uint64_t assembled_preference = 1000;

/// A variant also lists the kernels that only other targets have.
bool has_kernel(const Image& image, const std::string& name) {
  return image.kind == bundle::ImageKind::assembly
             ? base::contains(image.payload.copy(), ".entry " + name + "(")
             : std::ranges::count(image.usage, name, &bundle::KernelUsage::kernel) != 0;
}

/// A device's own answers hold only for an image with the same kernels.
Answers answers_for(const Image& image, const bundle::Variant& variant,
                    const RecordedDevice* device) {
  Answers own{{}, {}, {}, true};
  for (const bundle::Kernel& kernel : variant.kernels) {
    if (has_kernel(image, kernel.name)) {
      own.kernels.push_back({kernel.name});
    }
  }
  if (device == nullptr || device->is_posed) {
    return own;
  }
  const Answers recorded{{}, {}, device->kernels};
  return std::ranges::is_permutation(own.kernel_names(), recorded.kernel_names()) ? recorded : own;
}

/// That each extension and feature that the program names is as it was for the device.
std::vector<bundle::Setting> assumptions_of(const recording::Recipe& recipe,
                                            const devices::Description& device) {
  std::set<std::string> names;
  for (const recording::Unit& unit : recipe.units) {
    for (const std::string* text : unit.texts()) {
      for (const source::Directive& directive :
           source::scan_directives(source::normalised(*text)).list) {
        for (const source::Word& word : directive.words) {
          if (word.text.starts_with("cl_khr_") || word.text.starts_with("cl_nv_") ||
              word.text.starts_with("__opencl_c_")) {
            names.insert(word.text);
          }
        }
      }
    }
  }
  std::vector<bundle::Setting> conditions;
  for (const std::string& name : names) {
    conditions.push_back(
        {has_macro_for(name, device) ? devices::condition::defined : devices::condition::undefined,
         name});
  }
  return conditions;
}

}  // namespace

std::vector<Image> compile_recorded(const recording::Location& location,
                                    const recording::Recorded& program,
                                    const RecordedDevice* device, const Plan& plan,
                                    std::ostream& log) {
  const RecordedInputs recorded{location, program};
  std::vector<Input> inputs = recorded.inputs();
  for (Input& input : inputs) {
    input.options.warning_options = {"-w"};
    input.options.macros.push_back({bundle::no_launchers_macro, "1"});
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
  for (Image& image : variant.images) {
    image.answers = recording::write_answers({answers_for(image, variant, device)});
  }
  return std::move(variant.images);
}

std::vector<Image> assemble_recorded(const recording::Recipe& recipe, const RecordedDevice& device,
                                     const ToolSettings& settings) {
  const std::uint64_t capability = device.description.architecture;
  const auto image_of = [&](const char* suffix, const char* condition, std::string bytes) {
    Image image;
    image.name = gpu_target_for(device.description) + suffix;
    image.kind = bundle::ImageKind::machine_code;
    image.preference = assembled_preference + capability;
    image.options = recipe.binary_options();
    image.conditions = assumptions_of(recipe, device.description);
    image.conditions.insert(image.conditions.begin(), {condition, std::to_string(capability)});
    image.payload = bundle::Payload::of(std::move(bytes));
    image.answers = recording::write_answers({{{}, {}, device.kernels}});
    return image;
  };
  Image ptx = image_of(":ptx", devices::condition::nvidia_ptx, device.ptx + '\0');
  ptx.kind = bundle::ImageKind::assembly;
  const std::string ptxas = devices::find_ptxas(settings.ptxas);
  if (ptxas.empty()) {
    return {ptx};
  }
  devices::Cubin assembled =
      devices::assemble(ptxas, device.ptx, "sm_" + std::to_string(capability), ptx.options,
                        std::chrono::seconds{settings.timeout_seconds});
  Image cubin = image_of(":cubin", devices::condition::nvidia_cubin, std::move(assembled.bytes));
  cubin.usage = std::move(assembled.usage);
  return {cubin, ptx};
}

bool drop_assembled(const recording::Location& location, const std::string& target) {
  const auto is_assembled = [&](const Image& image) {
    return is_named_under(image.name, target) && image.preference >= assembled_preference;
  };
  return recording::drop_images(location, is_assembled) != 0;
}

}  // namespace clpc::tools
