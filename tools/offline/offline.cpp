#include "tools/offline/offline.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/this_process.hpp"
#include "bundle/option_words.hpp"
#include "compiler/pipeline/build.hpp"
#include "devices/best_target.hpp"
#include "devices/gpu_rules.hpp"
#include "tools/command_line/outputs.hpp"
#include "tools/offline/device_info.hpp"

namespace clpc::tools {
namespace {

constexpr const char* offline_usage =
    R"(Compiles one OpenCL program, as Khronos' conformance suite asks of an offline compiler.

  clpc-offline --source=FILE --output=FILE --cl-device-info=FILE --mode=spir-v|binary -- OPTIONS

OPTIONS are those of clBuildProgram. CLPC_TARGET can name the target of --mode=binary.)";

struct Request {
  std::string source;
  std::string output;
  std::string device_info;
  std::string mode;
};

Arguments read_build_options(std::vector<std::string> words) {
  if (words.size() == 1) {  // Khronos' script for whole folders gives them all as one word.
    const std::vector<bundle::BuildOption> parts = bundle::parse_options(words[0]);
    words.clear();
    std::ranges::transform(parts, std::back_inserter(words), &bundle::BuildOption::word);
  }
  // The device's extensions say that.
  std::erase(words, "-cl-fp16-enable");
  std::erase(words, "-cl-fp64-enable");
  Arguments arguments;
  if (const auto unknown = take_compiler_options(words, arguments); !unknown.empty()) {
    throw base::setup_failure("unknown build option '" + unknown[0] + "'");
  }
  return arguments;
}

std::string spirv_target(const devices::Description& device) {
  if (std::string target = spirv_target_for(device); !target.empty()) {
    return target;
  }
  throw base::setup_failure("'" + device.name + "' takes no SPIR-V from 1.0 to 1.4");
}

std::string binary_target(const devices::Description& device) {
  if (std::string named = base::environment("CLPC_TARGET"); !named.empty()) {
    return named;
  }
  if (devices::is_gpu_of(device, devices::nvidia_platform) && device.architecture == 0) {
    throw base::setup_failure("the architecture of '" + device.name +
                              "' is not known; set CLPC_TARGET to a target such as nvidia:sm_90");
  }
  const std::string gpu = devices::gpu_target_for(device);
  return gpu.empty() ? "native:name=" + device.name : gpu;
}

PlannedTarget plan_target(const Request& request, const Arguments& arguments) {
  const devices::Description device = read_device_info(request.device_info);
  const bool is_spirv = request.mode == "spir-v";
  const std::string name = is_spirv ? spirv_target(device) : binary_target(device);
  const Targets targets = find_targets(shipped_targets(), {name}, arguments.tools);
  if (targets.size() != 1 || (!is_spirv && targets[0]->gives_spirv())) {
    throw base::setup_failure("CLPC_TARGET must name one target for machine code, not '" + name +
                              "'");
  }
  const Target& target = *targets[0];
  if (is_spirv) {
    return {targets[0], Environment::of(device)};
  }
  // A driver that compiles the source has its own macros.
  const Environment environment = target.environment(std::cerr);
  return {targets[0], target.builds_from_images() ? environment : environment.as_on(device)};
}

void compile_offline(const Request& request, const Arguments& arguments) {
  const OutputKind any_file;
  check_outputs({any_file, request.output, {request.source}, {}}, arguments);
  Plan plan;
  plan.targets = {plan_target(request, arguments)};
  plan.with_source = false;
  const BuiltProgram program =
      build_program("program", {arguments.input_for(request.source)}, plan, std::cerr);
  // A target gives its best image first.
  const std::vector<bundle::Image>& images = program.contents.variants[0].images;
  if (images.empty()) {
    throw base::kernel_failure(plan.targets[0].target->name() + " gave no image");
  }
  base::write_file(request.output, images[0].payload.copy());
}

}  // namespace

int run_offline(const std::vector<std::string>& words) try {
  Request request;
  CLI::App app{offline_usage, "clpc-offline"};
  app.set_version_flag("--version", "clpc-offline " CLPC_VERSION);
  const auto add_file = [&](const char* name, std::string& path, const char* help) {
    app.add_option(name, path, help)->type_name("FILE")->required();
  };
  add_file("--source", request.source, "The program");
  add_file("--output", request.output, "Where its SPIR-V or its binary goes");
  add_file("--cl-device-info", request.device_info, "The device, as lines of KEY=VALUE");
  app.add_option("--mode", request.mode, "spir-v or binary")
      ->type_name("MODE")
      ->check(CLI::IsMember({"spir-v", "binary"}).description(""))
      ->required();
  const auto own_end = std::ranges::find(words, "--");
  try {
    app.parse(std::vector<std::string>{std::make_reverse_iterator(own_end), words.rend()});
  } catch (const CLI::Success& asked) {
    return app.exit(asked);
  } catch (const CLI::ParseError& error) {
    throw base::setup_failure(std::string{error.what()} + "; see clpc-offline --help");
  }
  compile_offline(request,
                  read_build_options({own_end + (own_end != words.end() ? 1 : 0), words.end()}));
  return 0;
} catch (const std::exception& error) {
  return static_cast<int>(base::report(error, std::cerr));
}

}  // namespace clpc::tools
