// `clpc instrument REQUEST REPLY`, which only the layer runs.
#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/files.hpp"
#include "base/packing.hpp"
#include "base/process/scratch.hpp"
#include "base/store/store.hpp"
#include "base/text.hpp"
#include "bundle/option_words.hpp"
#include "compiler/cache/identity.hpp"
#include "compiler/instrumenting/target.hpp"
#include "compiler/pipeline/build.hpp"
#include "devices/best_target.hpp"
#include "devices/gpu_rules.hpp"
#include "devices/identity.hpp"
#include "source/reading.hpp"
#include "tools/clpc/commands.hpp"
#include "tools/clpc/recorded_inputs.hpp"
#include "tools/clpc/source_places.hpp"

namespace clpc::tools {
namespace {

namespace fs = std::filesystem;
using sanitizer::Reply;
using sanitizer::Request;

Input lay_out(const sanitizer::Unit& unit, const fs::path& folder, bool is_linked) {
  Input input{folder / sanitizer::unnamed_source, source_options_of(unit.options, "its program")};
  fs::create_directories(folder);
  base::write_file(input.path, unit.text);
  for (const auto& [name, text] : unit.headers) {
    if (name.starts_with('/') || base::contains(name, "..")) {
      throw base::kernel_failure("drivers differ in where they put its header '" + name + "'");
    }
    fs::create_directories((folder / name).parent_path());
    base::write_file(folder / name, text);
  }
  SourceOptions& options = input.options;
  options.include_folders.insert(options.include_folders.begin(), {folder, "."});
  options.warning_options = {"-w"};
  options.macros.push_back({bundle::no_launchers_macro, "1"});
  // A bundle's own -cl-opt-disable must not keep the checks from being optimised.
  std::erase(options.opencl_options, "-cl-opt-disable");
  if (is_linked) {
    // Linked files share their definitions, and units do not.
    input.text = options.macro_directives() + "#line 1\n" + source::normalised(unit.text);
    options.macros.clear();
  }
  return input;
}

/// Null if the driver takes no code of clpc's.
std::shared_ptr<const Target> code_target(const devices::Description& device,
                                          const Arguments& arguments) {
  const std::string name = is_gpu_of(device, devices::nvidia_platform) ? gpu_target_for(device)
                                                                       : spirv_target_for(device);
  return name.empty() ? nullptr : find_targets(arguments.target_table, {name}, arguments.tools)[0];
}

Plan plan_for(const Request& request, std::shared_ptr<const Target> inner) {
  const auto target = instrumenting::make_target(std::move(inner), request);
  std::ostringstream warnings;
  Plan plan;
  plan.targets = {{target, target->environment(warnings)}};
  plan.with_source = false;
  return plan;
}

/// Throws with one line.
Reply compile_kernel(const Request& request, const Plan& plan) {
  const process::ScratchFolder scratch;
  std::vector<Input> inputs;
  for (const sanitizer::Unit& unit : request.units) {
    inputs.push_back(
        lay_out(unit, scratch / std::to_string(inputs.size()), request.units.size() > 1));
    inputs.back().options.prefix_maps = {{scratch.path(), laid_out_units}};
  }
  std::ostringstream log;
  try {
    const BuiltProgram built = build_program("program", inputs, plan, log);
    const bundle::Image& image = built.contents.variants.at(0).images.at(0);
    return {base::unpack<sanitizer::Plan>(image.answers), "", image.payload.copy(),
            image.kind == bundle::ImageKind::spirv, image.options};
  } catch (const base::Failure& failure) {
    constexpr std::string_view after_target = " for the sanitizer: ";
    std::string reason = failure.what();
    if (const std::size_t end = reason.find(after_target); end != std::string::npos) {
      reason.erase(0, end + after_target.size());
    }
    for (const std::string& line : base::split(log.str(), "\n")) {
      if (base::is_reported(failure) && base::contains(line, "error: ")) {
        reason = "clpc cannot compile it: " + line;
        break;
      }
    }
    throw Error{base::replaced(reason, scratch / "0/", "")};
  }
}

Reply cached_or_compiled(const Request& request, const Plan& plan) {
  const base::Store store = base::Store::named(base::compile_store);
  const std::string compiler = compiler_identity(own_file());
  const bool is_cached = !request.key.empty() && !compiler.empty();
  const std::string key = base::pack(std::string{"instrumented"}, compiler, tools_identity(plan),
                                     driver_identity(request.device), request.settings.checks,
                                     request.kernel, request.local_size, request.key);
  if (const auto found = is_cached ? store.find(key).value : std::nullopt) {
    auto reply = base::unpack<Reply>(*found);
    reply.is_from_cache = true;
    return reply;
  }
  const Reply reply = compile_kernel(request, plan);
  if (is_cached) {
    store.insert(key, base::pack(reply));
  }
  return reply;
}

Reply reply_to(const Request& request, const Arguments& arguments) {
  std::error_code gone;
  fs::current_path(request.working_folder, gone);
  try {
    const auto target = request.wants_code ? code_target(request.device, arguments) : nullptr;
    if (request.wants_code && !target) {
      throw Error{"its driver takes neither SPIR-V nor NVIDIA's code"};
    }
    return cached_or_compiled(request, plan_for(request, target));
  } catch (const std::exception& error) {
    return {{}, error.what()};
  }
}

}  // namespace

void instrument(const Arguments& arguments) {
  const auto request = base::unpack<Request>(base::read_file(arguments.inputs.at(0)));
  Reply reply = reply_to(request, arguments);
  complete_places(reply.plan, request);
  std::ofstream{arguments.inputs.at(1), std::ios::binary} << base::pack(reply);
}

}  // namespace clpc::tools
