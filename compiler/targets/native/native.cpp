#include "targets/native/native.hpp"

#include <nlohmann/json.hpp>

#include "opencl/selector.hpp"
#include "process/scratch.hpp"
#include "system/files.hpp"
#include "targets/native/device_tool.hpp"

namespace clpc::compiler {
namespace {

/// What the front end must assume to take the branches that this device's compiler will.
Environment environment_of(const nlohmann::json& device) {
  Environment environment;
  environment.address_bits = device["address_bits"];
  environment.triple = environment.address_bits == 32 ? "spirv32" : "spirv64";
  for (const char* list : {"extensions", "features"}) {
    for (const nlohmann::json& name : device[list]) {
      environment.extensions.insert(name.get<std::string>());
    }
  }
  environment.macros[version_macro] = device["opencl_version"].dump();
  for (const char* macro :
       {"__SPIRV", "__SPIRV__", "__SPIRV32", "__SPIRV32__", "__SPIRV64", "__SPIRV64__"}) {
    environment.macros[macro] = std::nullopt;
  }
  return environment;
}

class Native : public Target {
 public:
  Native(std::string selector, ToolSettings settings)
      : selector_{std::move(selector)}, settings_{std::move(settings)} {
    const detail::Selector check{selector_};
  }

  std::string name() const override { return selector_.empty() ? "native" : "native:" + selector_; }
  bool builds_from_images() const override { return true; }

  /// That of the first device. The source image's checks cover the others.
  Environment environment(std::ostream& log) const override {
    const process::ScratchFolder scratch;
    run_device_tool(with_settings({"list", "--json", "-o", scratch / "devices.json"}), log);
    const auto listing = nlohmann::json::parse(detail::read_file(scratch / "devices.json"));
    for (const nlohmann::json& platform : listing["platforms"]) {
      if (!platform["devices"].empty()) {
        return environment_of(platform["devices"][0]);
      }
    }
    return Environment::typical();
  }

  std::vector<format::Image> build(const Job& job, std::ostream& log) const override {
    const process::ScratchFolder scratch;
    const std::string path = scratch / "program.clpb";
    detail::write_file(path, format::write_contents({job.name, {job.variant}}));
    // `environment` has warned of the drivers that cannot start, once for all files.
    std::vector<std::string> command = with_settings({"add", path, "-o", path, "--quiet-start"});
    if (!settings_.ptxas.empty()) {
      command.insert(command.end(), {"--ptxas", settings_.ptxas});
    }
    if (settings_.verbose) {
      command.emplace_back("--verbose");
    }
    if (!job.input.options.shows_warnings()) {
      command.emplace_back("-w");
    }
    run_device_tool(command, log);
    return format::read_contents(format::Storage::owning(detail::read_file(path)))
        .variants[0]
        .images;
  }

 private:
  std::vector<std::string> with_settings(std::vector<std::string> command) const {
    command.insert(command.end(), {"--timeout", std::to_string(settings_.timeout_seconds)});
    if (!selector_.empty()) {
      command.push_back("--device=" + selector_);
    }
    return command;
  }

  std::string selector_;
  ToolSettings settings_;
};

}  // namespace

Targets make_native(const std::string& argument, const ToolSettings& settings) {
  return {std::make_shared<Native>(argument, settings)};
}

}  // namespace clpc::compiler
