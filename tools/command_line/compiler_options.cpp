#include <algorithm>
#include <regex>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "compiler/emit/depfile.hpp"
#include "compiler/options/check_catalogue.hpp"
#include "devices/vendor_options.hpp"
#include "tools/command_line/arguments.hpp"
#include "tools/command_line/option_table.hpp"

namespace clpc::tools {
namespace {

using base::setup_failure;
using Text = const std::string&;

/// The specification's, which every driver takes.
constexpr const char* opencl_options =
    "-cl-denorms-are-zero -cl-fast-relaxed-math -cl-finite-math-only "
    "-cl-fp32-correctly-rounded-divide-sqrt -cl-kernel-arg-info -cl-mad-enable -cl-no-signed-zeros "
    "-cl-opt-disable -cl-single-precision-constant -cl-strict-aliasing -cl-uniform-work-group-size "
    "-cl-unsafe-math-optimizations";

void define(Arguments& arguments, Text definition) {
  const auto [name, value] = bundle::parse_definition(definition);
  arguments.source.macros.push_back({name, value});
}

void undefine(Arguments& arguments, Text name) {
  if (!base::is_identifier(name)) {
    throw setup_failure("cannot undefine '" + name + "': it is not a macro's name");
  }
  arguments.source.macros.push_back({name, std::nullopt});
}

void set_optimisation(Arguments& arguments, Text level) {
  if (!level.empty() && !base::has_word("0 1 2 3 s z g", level)) {
    throw setup_failure("unknown option '-O" + level + "'; use -O0 to -O3, -Os or -Oz");
  }
  arguments.source.optimisation = level.empty() || level == "g" ? "1" : level;
}

void add_warning_option(Arguments& arguments, Text rest) {
  const std::string option = "-W" + rest;
  const checks::Check* check = checks::check_of_option(option);
  if (check != nullptr && check->name == checks::compile_error) {
    throw setup_failure("'" + option + "' has no meaning: a compile error is always an error");
  }
  if (check != nullptr) {
    arguments.source.check_options.push_back(option);
  }
  // Clang has a share in this one check.
  if (check == nullptr || check->name == "array-bounds") {
    arguments.source.warning_options.push_back(option);
  }
}

void set_language(Arguments& arguments, Text name) {
  arguments.source.language = Language::named(name);
  arguments.language_given = true;
}

void change_extensions(Arguments& arguments, Text list) {
  for (const std::string& change : base::split(list, ",")) {
    if ((change[0] != '+' && change[0] != '-') || !base::is_identifier(change.substr(1)) ||
        change == "+all") {
      throw setup_failure("'" + change + "' in -cl-ext= is not +NAME, -NAME or -all");
    }
    arguments.source.extension_changes.push_back(change);
  }
}

void add_vendor_option(Arguments& arguments, Text option) {
  // No other vendor publishes a list.
  const bool is_nvidias = devices::vendor_of_option(option) == "nvidia";
  const char* form =
      is_nvidias ? R"(-cl-nv-(verbose|maxrregcount=\d{1,3}|opt-level=[0-3]))" : R"([\w=.-]+)";
  if (option.size() > 200 || !std::regex_match(option, std::regex{form})) {
    throw setup_failure("unknown option '" + option + "'" +
                        (is_nvidias ? "; NVIDIA's are -cl-nv-verbose, -cl-nv-maxrregcount=N and "
                                      "-cl-nv-opt-level=N"
                                    : ""));
  }
  arguments.source.vendor_options.push_back(option);
}

void add_opencl_option(Arguments& arguments, Text rest) {
  if (!devices::vendor_of_option("-cl-" + rest).empty()) {
    add_vendor_option(arguments, "-cl-" + rest);
    return;
  }
  if (rest.empty() || base::contains(rest, " ") || !base::has_word(opencl_options, "-cl-" + rest)) {
    throw setup_failure("unknown option '-cl-" + rest + "'; the others of its kind are " +
                        opencl_options);
  }
  arguments.source.opencl_options.push_back("-cl-" + rest);
}

/// Commas separate them, as for nvcc.
void add_ptxas_options(Arguments& arguments, Text list) {
  std::ranges::copy(base::split(list, ","), std::back_inserter(arguments.tools.ptxas_options));
}

void map_prefix(Arguments& arguments, Text map) {
  const std::size_t equals = map.rfind('=');
  if (equals == std::string::npos) {
    throw setup_failure("-ffile-prefix-map= takes OLD=NEW, not '" + map + "'");
  }
  arguments.source.prefix_maps.push_back({map.substr(0, equals), map.substr(equals + 1)});
}

/// The first that matches is taken.
constexpr Option<Arguments> options[] = {
    {"-D", Form::joined_or_separate, define},
    {"-U", Form::joined_or_separate, undefine},
    {"-I", Form::joined_or_separate,
     [](Arguments& all, Text folder) { all.source.include_folders.push_back(folder); }},
    {"-include", Form::joined_or_separate,
     [](Arguments& all, Text file) { all.source.forced_includes.push_back(file); }},
    {"-O", Form::joined, set_optimisation},
    {"-g", Form::flag, [](Arguments& all, Text) { all.source.debug = true; }},
    {"-g0", Form::flag, [](Arguments& all, Text) { all.source.debug = false; }},
    {"-W", Form::joined, add_warning_option},
    {"-w", Form::flag, [](Arguments& all, Text) { all.source.warning_options.emplace_back("-w"); }},
    {"-pedantic", Form::flag,
     [](Arguments& all, Text) { all.source.warning_options.emplace_back("-pedantic"); }},
    {"-cl-std=", Form::joined, set_language},
    {"-cl-ext=", Form::joined, change_extensions},
    {"-cl-", Form::joined, add_opencl_option},
    {"-ffile-prefix-map=", Form::joined, map_prefix},
    {"-fcolor-diagnostics", Form::flag, [](Arguments& all, Text) { all.source.colour = true; }},
    {"-fno-color-diagnostics", Form::flag, [](Arguments& all, Text) { all.source.colour = false; }},
    {"-E", Form::flag, [](Arguments& all, Text) { all.listing = ListingKind::preprocessed; }},
    {"-S", Form::flag, [](Arguments& all, Text) { all.listing = ListingKind::assembly; }},
    {"-Xptxas=", Form::joined, add_ptxas_options},
    {"-Xptxas", Form::separate, add_ptxas_options},
    {"-mwavefrontsize64", Form::flag, [](Arguments& all, Text) { all.tools.wave64 = true; }},
    {"-MD", Form::flag, [](Arguments& all, Text) { all.depfile.wanted = true; }},
    {"-MMD", Form::flag, [](Arguments& all, Text) { all.depfile.wanted = true; }},
    {"-MP", Form::flag, [](Arguments& all, Text) { all.depfile.phony = true; }},
    {"-MF", Form::joined_or_separate, [](Arguments& all, Text path) { all.depfile.path = path; }},
    {"-MT", Form::joined_or_separate,
     [](Arguments& all, Text target) { all.depfile.targets.push_back(target); }},
    {"-MQ", Form::joined_or_separate,
     [](Arguments& all, Text target) { all.depfile.targets.push_back(escaped_for_make(target)); }},
};

}  // namespace

const char* const compiler_options_help = R"(Compiler options, as in Clang:
  -D NAME[=VALUE]  -U NAME  -I DIR  -include FILE
  -cl-std=VERSION             CL1.0, CL1.1, CL1.2 (default), CL2.0, CL3.0, CL3.1, CLC++, CLC++2021
  -cl-ext=+NAME,-NAME         Extensions and features to assume, or not to
  -cl-mad-enable, ...         The OpenCL specification's other options
  -cl-nv-..., -cl-intel-...   A vendor's options, for its GPUs alone
  -Xptxas OPTION              An option for NVIDIA's assembler, such as -v
  -mwavefrontsize64           Waves of 64 on AMD's GPUs that have both sizes
  -E  -S                      Print the preprocessed text, or the targets' assembly
  -O0 ... -O3  -g  -W...  -w  -Werror
  -MD  -MF FILE  -MT TARGET  -MQ TARGET  -MP      Write a depfile
  -ffile-prefix-map=OLD=NEW   Change the paths that outputs hold
  @FILE                       Read options from a file)";

std::vector<std::string> take_compiler_options(const std::vector<std::string>& words,
                                               Arguments& arguments) {
  return take_options<Arguments>(options, words, arguments);
}

}  // namespace clpc::tools
