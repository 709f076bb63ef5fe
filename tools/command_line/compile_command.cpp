#include "tools/command_line/compile_command.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <iostream>
#include <sstream>

#include "base/log.hpp"
#include "base/packing.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"
#include "compiler/cache/identity.hpp"
#include "compiler/emit/names.hpp"

namespace clpc::tools {
namespace {

namespace fs = std::filesystem;
using base::setup_failure;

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
  if (!fs::create_directories(folder, error) && error) {
    throw setup_failure(fmt::format("cannot create the folder '{}': {}", folder, error.message()));
  }
}

/// All that the compiler is told, other than the inputs and their options.
std::string request_key(const Output& output, const Arguments& arguments) {
  // This stops compiling when the struct gains a member, which the key may then have to cover.
  const auto& [command, inputs, source, language_given, depfile, target_table, targets, tools,
               local_sizes, variants, vendor_macros, shares_options, budget, listing, concatenates,
               no_source, no_cache, format, path, output_folder, emit, data_file, embed, name,
               name_space, jobs, check, running, recordings, sanitizing, json, clear, selector,
               shown_image] = arguments;
  const auto& [ptxas, timeout_seconds, verbose, ptxas_options, wave64, wants_assembly] = tools;
  const bool may_be_unused =
      !local_sizes.empty() || !variants.empty() || !vendor_macros.empty() || !source.macros.empty();
  return base::pack(program_name(output, arguments), targets, ptxas, verbose, ptxas_options, wave64,
                    wants_assembly, local_sizes, may_be_unused && arguments.is_one_of_several(),
                    variants, vendor_macros, no_source,
                    output.kind.is_bare_image() ? output.kind.extension : "");
}

/// The cache has an entry only for a kind that exists, and with no image that it does not hold.
OutputKind presumed_kind(const Arguments& arguments) {
  OutputKind kind{output_extension(arguments)};
  if (!base::has_word("hpp h py java clpb", kind.extension) || kind.extension.empty()) {
    kind.holds = [](const bundle::Image&) { return true; };
  }
  return kind;
}

/// Empty unless the cache has them all.
std::vector<CachedProgram> find_programs(const std::vector<Output>& outputs,
                                         const Arguments& arguments, const std::string& library) {
  const std::string compiler = compiler_identity(library);
  std::vector<CachedProgram> programs;
  for (const Output& output : outputs) {
    const auto cache = cache_for(output, arguments.inputs_for(output.inputs), arguments, compiler);
    std::optional<CachedProgram> found = cache ? cache->find() : std::nullopt;
    if (!found) {
      return {};
    }
    programs.push_back(std::move(*found));
  }
  return programs;
}

base::Status deliver_cached(const CachedProgram& cached, Output output,
                            const Arguments& arguments) try {
  output.tools = cached.tools;
  check_outputs(output, arguments);
  base::log(cached.program.contents.name + ": taken from the compile cache");
  std::cerr << cached.messages;
  write_all(make_outputs(cached.program, output, arguments, std::cerr));
  return base::Status::success;
} catch (const std::exception& error) {
  return base::report(error, std::cerr);
}

}  // namespace

bool is_bundle(const std::string& path) {
  return path.ends_with(".clpb");
}

std::vector<Output> plan_outputs(const Arguments& arguments, const OutputKind& kind) {
  if (arguments.output_folder.empty()) {
    if (arguments.inputs.size() > 1 && std::ranges::any_of(arguments.inputs, is_bundle)) {
      throw setup_failure("only sources can be linked; 'clpc merge' joins bundles of one program");
    }
    return {{kind, arguments.output, arguments.inputs, {}}};
  }
  if (arguments.inputs.size() > 1 &&
      (!arguments.depfile.path.empty() || !arguments.depfile.targets.empty())) {
    throw setup_failure(
        "-MF and -MT take one input file; with -MD alone, each output gets its own depfile");
  }
  std::vector<Output> outputs;
  std::map<std::string, std::string> writers;
  for (const std::string& input : arguments.inputs) {
    const std::string path = fs::path{arguments.output_folder} /
                             (fs::path{input}.stem().string() + "." + kind.extension);
    if (const auto [earlier, fresh] = writers.emplace(path, input); !fresh) {
      throw setup_failure(
          fmt::format("'{}' and '{}' would both be written to '{}'", earlier->second, input, path));
    }
    outputs.push_back({kind, path, {input}, {}});
  }
  return outputs;
}

void prepare_output_folder(const Arguments& arguments, const OutputKind& kind, std::ostream& log) {
  if (!arguments.output_folder.empty()) {
    create_output_folder(arguments.output_folder);
    process::remove_leftovers(arguments.output_folder);  // Here, or each file's child would.
  }
  warn_of_shared_namespaces(arguments, kind, log);
}

std::string program_name(const Output& output, const Arguments& arguments) {
  return arguments.name.empty() ? fs::path{output.inputs[0]}.stem().string() : arguments.name;
}

std::optional<CompileCache> cache_for(const Output& output, const std::vector<Input>& inputs,
                                      const Arguments& arguments, const std::string& compiler) {
  if (arguments.no_cache || compiler.empty() || !base::Store::named(base::compile_store).is_on()) {
    return std::nullopt;
  }
  return CompileCache{compiler + request_key(output, arguments), inputs};
}

std::optional<base::Status> answer_from_cache(const std::vector<std::string>& command,
                                              const std::string& library) {
  if (command.empty() || fs::path{command[0]}.filename() == "openclc") {
    return std::nullopt;
  }
  Arguments arguments;
  OutputKind kind;
  std::vector<Output> outputs;
  std::vector<CachedProgram> programs;
  try {
    std::ostringstream ignored;
    arguments = parse_arguments({command.begin() + 1, command.end()}, {}, ignored, Pipes::refuse);
    if (arguments.command != Command::compile || arguments.inputs.empty() ||
        arguments.listing != ListingKind::none ||
        (arguments.output.empty() && arguments.output_folder.empty())) {
      return std::nullopt;
    }
    kind = presumed_kind(arguments);
    outputs = plan_outputs(arguments, kind);
    programs = find_programs(outputs, arguments, library);
  } catch (const std::exception&) {
    return std::nullopt;  // The compiler will come to the same error, and knows more about it.
  }
  if (programs.empty()) {
    return std::nullopt;
  }
  std::cerr << programs[0].warnings_of_targets;
  prepare_output_folder(arguments, kind, std::cerr);
  base::Status worst = base::Status::success;
  for (std::size_t i = 0; i < programs.size(); ++i) {
    worst = std::max(worst, deliver_cached(programs[i], outputs[i], arguments));
  }
  return worst;
}

}  // namespace clpc::tools
