#include "targets/native/native.hpp"

#include <unistd.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "cache/identity.hpp"
#include "opencl/selector.hpp"
#include "process/ptxas.hpp"
#include "process/scratch.hpp"
#include "system/files.hpp"
#include "system/text.hpp"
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

/// Drivers take build options, and much else, from variables with these prefixes.
std::string driver_variables() {
  constexpr const char* prefixes = "AMD CL GPU IGC NEO OCLGRIND POCL RUSTICL";
  std::set<std::string> found;
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string variable = *each;
    if (detail::has_word(prefixes, variable.substr(0, variable.find('_'))) &&
        !variable.starts_with("POCL_CACHE_DIR=")) {
      found.insert(variable);
    }
  }
  return detail::join({found.begin(), found.end()}, "\n");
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
    listing_ = nlohmann::json::parse(detail::read_file(scratch / "devices.json"));
    for (const nlohmann::json& platform : listing_["platforms"]) {
      if (!platform["devices"].empty()) {
        return environment_of(platform["devices"][0]);
      }
    }
    return Environment::typical();
  }

  std::string tool_identity() const override {
    std::string text = file_identity(device_tool_path()) + driver_variables() +
                       file_identity(process::find_ptxas(settings_.ptxas));
    for (const nlohmann::json& platform : listing_["platforms"]) {
      text += platform["name"].dump() + platform["version"].dump();
      for (const nlohmann::json& device : platform["devices"]) {
        for (const char* key : {"name", "version", "driver_version", "extensions", "features",
                                "max_work_group_size", "max_work_item_sizes", "local_memory",
                                "constant_memory", "max_constant_arguments", "max_argument_size"}) {
          text += device[key].dump();
        }
      }
    }
    // A driver that is built again often keeps its version.
    for (const std::string& library : libraries()) {
      text += file_identity(library);
    }
    return text;
  }

  std::string devices() const {
    return listing_.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }

  std::set<std::string> files() const {
    std::set<std::string> all = libraries();
    all.merge(listing_.value("registry", std::set<std::string>{}));
    // A package gives its files the time at which it was made, which can be before the last build.
    // Installing any library renews this one.
    all.insert("/etc/ld.so.cache");
    std::erase_if(all, [](const std::string& path) { return !std::filesystem::exists(path); });
    return all;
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
  std::set<std::string> libraries() const {
    std::set<std::string> all;
    for (const nlohmann::json& platform : listing_["platforms"]) {
      all.merge(platform.value("libraries", std::set<std::string>{}));
    }
    return all;
  }

  std::vector<std::string> with_settings(std::vector<std::string> command) const {
    command.insert(command.end(), {"--timeout", std::to_string(settings_.timeout_seconds)});
    if (!selector_.empty()) {
      command.push_back("--device=" + selector_);
    }
    return command;
  }

  std::string selector_;
  ToolSettings settings_;
  /// The matching devices, as `environment` found them.
  mutable nlohmann::json listing_ = nlohmann::json::object();
};

}  // namespace

Targets make_native(const std::string& argument, const ToolSettings& settings) {
  return {std::make_shared<Native>(argument, settings)};
}

std::string installed_devices(const Target& target) {
  const auto* native = dynamic_cast<const Native*>(&target);
  return native != nullptr ? native->devices() : "";
}

std::set<std::string> installed_driver_files(const Target& target) {
  const auto* native = dynamic_cast<const Native*>(&target);
  return native != nullptr ? native->files() : std::set<std::string>{};
}

}  // namespace clpc::compiler
