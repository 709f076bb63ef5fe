#include "tools/command_line/outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"
#include "bundle/compressor/compressor.hpp"
#include "compiler/emit/bindings.hpp"
#include "compiler/emit/depfile.hpp"
#include "compiler/emit/header.hpp"
#include "compiler/emit/names.hpp"
#include "compiler/frontend/environment.hpp"
#include "devices/driver_settings.hpp"
#include "devices/fit.hpp"

namespace clpc::tools {
namespace {

namespace fs = std::filesystem;
using base::setup_failure;
using bundle::Image;
using bundle::ImageKind;

std::vector<OutputKind> output_kinds(const TargetTable& table) {
  std::vector<OutputKind> kinds{{"hpp"}, {"h"}, {"py"}, {"java"}, {"clpb"}};
  for (const TargetKind& target : table) {
    for (const BareFile& file : target.files) {
      const bool needs_target = file.default_target == nullptr;
      kinds.push_back({file.extension, needs_target ? target.usage : file.default_target,
                       needs_target, file.holds});
    }
  }
  return kinds;
}

bool is_header(const OutputKind& kind) {
  return kind.extension == "hpp" || kind.extension == "h";
}

std::vector<std::string> namespace_parts(const Arguments& arguments) {
  const std::string name = arguments.name_space.value_or("kernels");
  std::vector<std::string> parts = base::split(name, ":");
  if (base::join(parts, "::") != name || parts.empty() ||
      !std::ranges::all_of(parts, [](const std::string& part) {
        return base::is_identifier(part) && !is_reserved_on_host(part);
      })) {
    throw setup_failure("'" + name + "' cannot be a namespace; use a name such as app::kernels");
  }
  return parts;
}

JavaClass java_class_for(const Output& output, const Arguments& arguments) {
  JavaClass place{base::split(arguments.name_space.value_or(""), ":."),
                  fs::path{output.path}.stem()};
  place.check();
  return place;
}

std::string depfile_path(const Output& output, const Arguments& arguments) {
  if (!arguments.depfile.path.empty()) {
    return arguments.depfile.path;
  }
  return arguments.depfile.wanted ? fs::path{output.path}.replace_extension(".d").string() : "";
}

HeaderPlan plan_header(const bundle::Contents& contents, const std::string& bundle,
                       const Output& output, const Arguments& arguments) {
  HeaderPlan plan;
  plan.scopes = namespace_parts(arguments);
  plan.scopes.push_back(identifier_for_stem(contents.name));
  plan.separate_data = !arguments.data_file.empty();
  plan.embedding = arguments.embed == "array" ? Embedding::array : Embedding::automatic;
  std::string identity = base::join(plan.scopes, "::");
  for (const bundle::Variant& variant : contents.variants) {
    // A header that holds no bytes must not change when a kernel's body does.
    identity += variant.interface_digest + (plan.separate_data ? "" : variant.program_digest);
  }
  if (plan.separate_data) {
    for (const std::string& input : output.inputs) {
      identity += arguments.source.mapped(input) + "\n";
    }
    identity += arguments.source.mapped(arguments.data_file);
  } else {
    identity += base::digest(bundle);
  }
  plan.identity = base::digest(identity).substr(0, 16);
  return plan;
}

/// Of several SPIR-V versions the lowest, which most drivers take.
const Image& choose_bare_image(const bundle::Variant& variant, const Output& output) {
  std::vector<const Image*> found;
  for (const Image& image : variant.images) {
    if (output.kind.holds(image)) {
      found.push_back(&image);
    }
  }
  if (found.empty()) {
    throw setup_failure(fmt::format("no target gave a .{} image for '{}'; '-t {}' would",
                                    output.kind.extension, output.inputs[0],
                                    output.kind.default_target));
  }
  const auto family = [](const Image* image) {
    return image->name.substr(0, image->name.find(':'));
  };
  if (found.size() > 1 &&
      (found[0]->kind != ImageKind::spirv ||
       std::ranges::count(found, family(found[0]), family) != std::ssize(found))) {
    throw setup_failure(
        fmt::format("'{}' has {} images that could be the .{} file; choose one with -t",
                    output.inputs[0], found.size(), output.kind.extension));
  }
  return *found.back();
}

/// What the image's code took for granted about the device's compiler, each as a clause.
std::vector<std::string> assumptions_of(const Image& image) {
  namespace condition = devices::condition;
  std::vector<std::string> clauses;
  for (const auto& [name, value] : image.conditions) {
    if (name == condition::defined) {
      clauses.push_back(value + " is defined");
    } else if (name == condition::undefined) {
      clauses.push_back(value + " is not defined");
    } else if (name == condition::opencl_version &&
               base::split(value).size() < std::size(opencl_versions)) {
      clauses.push_back("__OPENCL_VERSION__ is " + base::join(base::split(value), " or "));
    } else if (name == condition::compiler_test) {
      clauses.push_back(value.substr(value.find(' ') + 1) + " holds");
    } else if (name == devices::settings_condition && !value.empty()) {
      clauses.emplace_back("the driver's variables are set as they were for its build");
    }
  }
  return clauses;
}

std::string bare_image(const bundle::Contents& contents, const Output& output,
                       const Arguments& arguments, std::ostream& log) {
  if (contents.variants.size() > 1) {
    std::string example;
    for (const auto& [name, value] : own_definitions(contents.variants[0], contents)) {
      example += fmt::format(" -D{}={}", name, value);
    }
    throw setup_failure(fmt::format(
        "a .{} file holds one variant, and '{}' has {}; {}, as with{}", output.kind.extension,
        contents.name, contents.variants.size(),
        arguments.variants.empty() ? "choose one" : "build one in the place of --variant",
        example));
  }
  const Image& image = choose_bare_image(contents.variants[0], output);
  if (image.kind == ImageKind::spirv &&
      std::ranges::any_of(image.conditions, [](const bundle::Setting& each) {
        return each.name == devices::condition::vendor ||
               each.name == devices::condition::other_vendor;
      })) {
    throw setup_failure(
        fmt::format("a .{} file cannot follow --vendor-define; use -D", output.kind.extension));
  }
  std::vector<std::string> uncarried;
  for (const char* option : {"-cl-denorms-are-zero", "-cl-fp32-correctly-rounded-divide-sqrt"}) {
    if (image.kind == ImageKind::spirv && base::has_word(image.options, option)) {
      uncarried.emplace_back(option);
    }
  }
  if (!uncarried.empty() && arguments.source.shows_warnings()) {
    base::warn(
        log,
        fmt::format("SPIR-V cannot carry {}; whoever loads '{}' must give that to clBuildProgram",
                    base::join(uncarried, " or "), output.path));
  }
  if (const auto clauses = assumptions_of(image);
      !clauses.empty() && arguments.source.shows_warnings()) {
    base::warn(log,
               fmt::format("the code in '{}' assumes that {}; a .{} file cannot say so, and "
                           "whoever loads it must check the device",
                           output.path, base::join(clauses, ", and that "), output.kind.extension));
  }
  std::string bytes = image.payload.copy();
  if (image.kind == ImageKind::assembly) {
    std::erase(bytes, '\0');  // As NVIDIA's driver ends its PTX, but ptxas refuses that.
  }
  return bytes;
}

std::string depfile_text(const BuiltProgram& program, const Output& output,
                         const Arguments& arguments) {
  std::vector<std::string> targets = arguments.depfile.targets;
  if (targets.empty()) {
    targets.push_back(
        escaped_for_make(arguments.data_file.empty() ? output.path : arguments.data_file));
  }
  std::vector<std::string> files = program.dependencies;
  std::ranges::copy(arguments.depfile.response_files, std::back_inserter(files));
  // A driver's upgrade removes its old files, which must not stop Make.
  const std::size_t first_phony = arguments.depfile.phony ? output.inputs.size() : files.size();
  for (const std::string& tool : output.tools) {
    // A folder that the build writes to would never be up to date.
    std::error_code ignored;
    if (!fs::equivalent(tool, fs::absolute(output.path).parent_path(), ignored) &&
        !fs::equivalent(tool, ".", ignored)) {
      files.push_back(tool);
    }
  }
  return depfile(targets, files, first_phony);
}

}  // namespace

std::string output_extension(const Arguments& arguments) {
  std::string extension =
      arguments.emit.empty() ? fs::path{arguments.output}.extension().string() : arguments.emit;
  return extension.erase(0, extension.starts_with('.') ? 1 : 0);
}

OutputKind output_kind(const Arguments& arguments) {
  const std::string extension = output_extension(arguments);
  std::vector<std::string> known;
  for (const OutputKind& kind : output_kinds(arguments.target_table)) {
    if (extension == kind.extension) {
      return kind;
    }
    known.emplace_back(kind.extension);
  }
  throw setup_failure(
      fmt::format("{}; the kinds of output are {}",
                  !arguments.emit.empty() ? "unknown kind '--emit " + arguments.emit + "'"
                  : arguments.output.empty()
                      ? "--out-dir needs --emit"
                      : "the extension of '" + arguments.output + "' does not say what to write",
                  base::join(known, ", ")));
}

void drop_other_images(bundle::Contents& contents, const Output& output) {
  if (output.kind.is_bare_image() && contents.variants.size() == 1) {
    contents.variants[0].images = {choose_bare_image(contents.variants[0], output)};
  }
}

void check_outputs(const Output& output, const Arguments& arguments) {
  if (output.kind.extension == "java") {
    java_class_for(output, arguments);
  } else {
    namespace_parts(arguments);
  }
  if (!arguments.data_file.empty() && !is_header(output.kind)) {
    throw setup_failure("--data goes with a .hpp or .h output");
  }
  std::vector<fs::path> used;
  if (!output.inputs[0].ends_with(".clpb") || output.kind.extension != "clpb") {
    for (const std::string& input : output.inputs) {
      used.push_back(fs::weakly_canonical(fs::absolute(input)));
    }
  }
  for (const std::string& path :
       {output.path, arguments.data_file, depfile_path(output, arguments)}) {
    if (!path.empty()) {
      process::check_writable(path);
      used.push_back(fs::weakly_canonical(fs::absolute(path)));
      if (std::ranges::count(used, used.back()) > 1) {
        throw setup_failure("cannot write '" + path + "': it is also the input, or another output");
      }
    }
  }
}

std::vector<OutputFile> make_outputs(const BuiltProgram& program, const Output& output,
                                     const Arguments& arguments, std::ostream& log) {
  const bundle::Contents& contents = program.contents;
  std::error_code ignored;
  for (const std::string& dependency : program.dependencies) {
    if (dependency != output.inputs[0] && fs::equivalent(dependency, output.path, ignored)) {
      throw setup_failure(
          fmt::format("cannot write '{}': '{}' includes it", output.path, output.inputs[0]));
    }
  }

  require_within(arguments.budget, contents, log);

  std::vector<OutputFile> files;
  if (output.kind.is_bare_image()) {
    files.push_back({output.path, bare_image(contents, output, arguments, log)});
  } else if (output.kind.extension == "py") {
    files.push_back({output.path, python_module(contents, write_as(arguments.format, contents),
                                                program.comments)});
  } else if (output.kind.extension == "java") {
    files.push_back({output.path, java_class(contents, write_as(arguments.format, contents),
                                             program.comments, java_class_for(output, arguments))});
  } else if (!is_header(output.kind)) {
    files.push_back({output.path, write_as(arguments.format, contents)});
  } else {
    const std::string bundle = write_as(arguments.format, contents);
    HeaderPlan plan = plan_header(contents, bundle, output, arguments);
    plan.comments = program.comments;
    files.push_back({output.path,
                     (output.kind.extension == "h" ? c_header : cpp_header)(contents, bundle, plan),
                     plan.separate_data});
    if (plan.separate_data) {
      files.push_back({arguments.data_file, data_file(bundle, plan)});
    }
  }
  if (const std::string path = depfile_path(output, arguments); !path.empty()) {
    files.push_back({path, depfile_text(program, output, arguments)});
  }
  return files;
}

}  // namespace clpc::tools
