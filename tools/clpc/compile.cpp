#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>
#include <sstream>

#include "base/process/installed.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"
#include "compiler/cache/key.hpp"
#include "compiler/compiler.hpp"
#include "compiler/emit/names.hpp"
#include "tools/clpc/batch.hpp"
#include "tools/clpc/commands.hpp"
#include "tools/clpc/outputs.hpp"
#include "tools/clpc/variants.hpp"
#include "tools/shortcuts/shortcut.hpp"

namespace clpc::tools {
namespace {

namespace fs = std::filesystem;
using base::setup_failure;

bool is_bundle(const std::string& path) {
  return path.ends_with(".clpb");
}

LocalSize parse_local_size(const std::string& text) {
  const std::size_t equals = text.find('=');
  const std::string size = equals == std::string::npos ? "" : text.substr(equals + 1);
  const std::vector<std::string> sides = base::split(size, "x");
  LocalSize result{text.substr(0, equals), {1, 1, 1}};
  bool valid = !sides.empty() && sides.size() <= 3 && base::join(sides, "x") == size;
  for (std::size_t i = 0; valid && i < sides.size(); ++i) {
    std::uint16_t side = 0;
    const char* end = sides[i].data() + sides[i].size();
    valid = std::from_chars(sides[i].data(), end, side).ptr == end && side != 0;
    result.size[i] = side;
  }
  if (!valid) {
    throw setup_failure("--local-size takes KERNEL=64, KERNEL=16x16 or KERNEL=8x8x4, not '" + text +
                        "'");
  }
  return result;
}

Plan make_plan(const Arguments& arguments, const OutputKind& kind, std::ostream& log) {
  Plan plan;
  plan.with_source = !arguments.no_source;
  plan.one_of_several = arguments.inputs.size() > 1 && !arguments.output_folder.empty();
  plan.variants = parse_variants(arguments.variants);
  plan.vendor_definitions = parse_vendor_macros(arguments.vendor_macros, plan.variants[0]);
  std::ranges::transform(arguments.local_sizes, std::back_inserter(plan.local_sizes),
                         parse_local_size);

  std::vector<std::string> names = arguments.targets;
  if (names.empty() && kind.needs_target) {
    throw setup_failure(fmt::format("a .{} file is for one GPU; name it with -t {}", kind.extension,
                                    kind.default_target));
  }
  if (names.empty()) {
    names.emplace_back(kind.default_target);
  }
  for (std::string& name : names) {
    if (kind.extension == "spv" && (name == "spirv" || name == "spirv32")) {
      name += ":1.0";
    }
  }
  std::ostringstream ignored;
  for (const auto& target : find_targets(arguments.target_table, names, arguments.tools)) {
    plan.targets.push_back({target,
                            target->environment(arguments.source.shows_warnings() ? log : ignored),
                            arguments.targets.empty() && !kind.is_bare_image()});
  }
  return plan;
}

/// `-t` picks among the images that the bundle has, by name or prefix.
BuiltProgram reopen_bundle(const std::string& path, const Arguments& arguments) {
  BuiltProgram program{bundle::open_contents(path), {path}};
  if (!arguments.name.empty()) {
    program.contents.name = arguments.name;
  }
  const auto names = [](const std::string& target, const bundle::Image& image) {
    return (image.name + ":").starts_with(target + ":");
  };
  for (bundle::Variant& variant : program.contents.variants) {
    for (const std::string& target : arguments.targets) {
      if (std::ranges::none_of(variant.images,
                               [&](const bundle::Image& image) { return names(target, image); })) {
        throw setup_failure(
            fmt::format("'{}' has no image '{}'; 'clpc inspect' lists them", path, target));
      }
    }
    std::erase_if(variant.images, [&](const bundle::Image& image) {
      if (image.kind == bundle::ImageKind::source) {
        return arguments.no_source;
      }
      return !arguments.targets.empty() &&
             std::ranges::none_of(arguments.targets,
                                  [&](const std::string& target) { return names(target, image); });
    });
    if (variant.images.empty()) {
      throw setup_failure("no image of '" + path + "' would be left");
    }
  }
  return program;
}

BuiltProgram build_sources(const std::vector<std::string>& paths, const Arguments& arguments,
                           const Compiler& compiler, std::ostream& log) {
  return compiler.compile(
      arguments.name.empty() ? fs::path{paths[0]}.stem().string() : arguments.name,
      arguments.inputs_for(paths), log);
}

std::vector<std::string> driver_files(const Plan& plan) {
  std::set<std::string> files;
  for (const PlannedTarget& planned : plan.targets) {
    std::ranges::copy(planned.target->driver_files(), std::inserter(files, files.end()));
  }
  return {files.begin(), files.end()};
}

/// The output of each input, or of the first if they are linked.
std::map<std::string, std::string> plan_paths(const Arguments& arguments, const OutputKind& kind) {
  if (arguments.output_folder.empty()) {
    if (arguments.inputs.size() > 1 && std::ranges::any_of(arguments.inputs, is_bundle)) {
      throw setup_failure("only sources can be linked; 'clpc merge' joins bundles of one program");
    }
    return {{arguments.inputs[0], arguments.output}};
  }
  if (arguments.inputs.size() > 1 &&
      (!arguments.depfile.path.empty() || !arguments.depfile.targets.empty())) {
    throw setup_failure(
        "-MF and -MT take one input file; with -MD alone, each output gets its own depfile");
  }
  std::map<std::string, std::string> paths;
  std::map<std::string, std::string> writers;
  for (const std::string& input : arguments.inputs) {
    paths[input] = fs::path{arguments.output_folder} /
                   (fs::path{input}.stem().string() + "." + kind.extension);
    if (const auto [earlier, fresh] = writers.emplace(paths[input], input); !fresh) {
      throw setup_failure(fmt::format("'{}' and '{}' would both be written to '{}'",
                                      earlier->second, input, paths[input]));
    }
  }
  return paths;
}

void warn_of_shared_namespaces(const Arguments& arguments, const OutputKind& kind,
                               std::ostream& log) {
  if (arguments.output_folder.empty() || !kind.extension.starts_with('h') || kind.is_bare_image() ||
      !arguments.name.empty() || !arguments.source.shows_warnings()) {
    return;
  }
  std::map<std::string, std::string> owners;
  for (const std::string& input : arguments.inputs) {
    const auto [owner, fresh] = owners.emplace(identifier_for_stem(fs::path{input}.stem()), input);
    if (!fresh) {
      base::warn(log, fmt::format("'{}' and '{}' are both named '{}' in their headers, so no file "
                                  "can use both; give one a --name",
                                  owner->second, input, owner->first));
    }
  }
}

void create_output_folder(const std::string& folder) {
  std::error_code error;
  if (!folder.empty() && !fs::create_directories(folder, error) && error) {
    throw setup_failure(fmt::format("cannot create the folder '{}': {}", folder, error.message()));
  }
}

/// A shortcut stands for one bundle or header, and cannot look for a target's tools or devices.
bool allows_shortcut(const Arguments& arguments, const OutputKind& kind) {
  return !arguments.shortcut_key.empty() && arguments.output_folder.empty() &&
         !kind.is_bare_image() &&
         std::ranges::all_of(arguments.targets, [](const std::string& name) {
           return name.starts_with("spirv") || name == source_target;
         });
}

void deliver(const BuiltProgram& program, const Output& output, const Arguments& arguments,
             std::ostream& log) {
  std::vector<OutputFile> files = make_outputs(program, output, arguments, log);
  write_all(files);
  if (const auto& receipt = program.receipt; receipt && allows_shortcut(arguments, output.kind)) {
    keep_shortcut(
        arguments.shortcut_key,
        {program.contents.name, receipt->key, receipt->paths, receipt->states, compiler_files(),
         process::files_identity(compiler_files()), receipt->messages, std::move(files)});
  }
}

}  // namespace

base::Status compile(const Arguments& arguments, std::ostream& log) {
  if (arguments.inputs.empty()) {
    throw setup_failure("no input file; see clpc --help");
  }
  if (arguments.output.empty() && arguments.output_folder.empty()) {
    throw setup_failure("no output; give -o FILE, or --out-dir DIR --emit EXT");
  }
  const OutputKind kind = output_kind(arguments);
  const std::map<std::string, std::string> paths = plan_paths(arguments, kind);
  const bool has_sources = !std::ranges::all_of(arguments.inputs, is_bundle);
  if (!has_sources && !(arguments.variants.empty() && arguments.vendor_macros.empty())) {
    throw setup_failure("--variant and --vendor-define go with sources, not with a bundle");
  }
  const Plan plan = has_sources ? make_plan(arguments, kind, log) : Plan{};
  create_output_folder(arguments.output_folder);
  if (!arguments.output_folder.empty()) {
    process::remove_leftovers(arguments.output_folder);  // Here, or each file's child would.
  }
  warn_of_shared_namespaces(arguments, kind, log);
  const Compiler compiler{plan, arguments.tools, has_sources && !arguments.no_cache};

  const bool links = arguments.output_folder.empty();
  const auto work = [&](const std::string& input, std::ostream& file_log) {
    const Output output{kind, paths.at(input), links ? arguments.inputs : std::vector{input},
                        driver_files(plan)};
    check_outputs(output, arguments);
    deliver(is_bundle(input) ? reopen_bundle(input, arguments)
                             : build_sources(output.inputs, arguments, compiler, file_log),
            output, arguments, file_log);
  };
  return run_batch(links ? std::vector{arguments.inputs[0]} : arguments.inputs, arguments.jobs,
                   work, log);
}

}  // namespace clpc::tools
