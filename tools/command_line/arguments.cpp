#include "tools/command_line/arguments.hpp"

#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <thread>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"
#include "sanitizer/faults.hpp"

namespace clpc::tools {
namespace {

constexpr const char* usage = R"(Compiles OpenCL kernels ahead of time.

Usage:
  clpc [options] FILE.cl... -o OUTPUT              one program; several files are linked
  clpc [options] FILE.cl... --out-dir DIR --emit EXT [-j N]      a program for each file
  clpc [options] FILE.cl -E | -S -t TARGET         prints the preprocessed text, or assembly
  clpc FILE.clpb -o OUTPUT                         a header, or one image, from a bundle
  clpc record | precompile | replay | prune | ship DIR      for programs that build kernels themselves
  clpc sanitize -- COMMAND...                      finds the bugs of its kernels as they run
  clpc check | devices | targets | inspect | merge | cache       each has --help

OUTPUT is a .hpp, .h, .py, .java, .clpb, .spv, .ptx, .cubin, .hsaco or .bin file.)";

constexpr const char* check_usage =
    R"(Finds what would fail on another device, with no device and no driver.

-Wno-NAME, -Werror=NAME and a comment "// clpc: ignore NAME" control each check.)";

/// For a command whose description shows its forms.
class WithOwnUsage : public CLI::Formatter {
 public:
  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return {};
  }
};

/// Takes one value each time that it is given, so that it does not swallow the input files.
CLI::Option* add_repeatable(CLI::App& app, const std::string& names,
                            std::vector<std::string>& values, const std::string& help) {
  return app.add_option(names, values, help)->allow_extra_args(false);
}

void add_timeout(CLI::App& app, Arguments& arguments) {
  app.add_option("--timeout", arguments.tools.timeout_seconds,
                 "The time limit for each driver (600)")
      ->type_name("SECONDS")
      ->check(CLI::Range(1, 1'000'000).description(""));
}

void add_jobs(CLI::App& app, Arguments& arguments, const std::string& verb) {
  app.add_option("-j", arguments.jobs, verb + " this many files at once")
      ->type_name("N")
      ->check(CLI::Range(1, 256).description(""));
}

void add_no_compress(CLI::App& app, Arguments& arguments) {
  app.add_flag_callback(
      "--no-compress", [&] { arguments.format = bundle::Format::plain; },
      "Write format 1, which any runtime reads");
}

void add_program_settings(CLI::App& app, Arguments& arguments, const std::string& verb) {
  add_repeatable(app, "--variant", arguments.variants,
                 verb + " for each value; also NAME:OTHER=A:X,B:Y and TARGET@NAME=A,B")
      ->type_name("NAME=A,B");
  add_repeatable(app, "--vendor-define", arguments.vendor_macros,
                 "A definition for one vendor's devices")
      ->type_name("VENDOR:NAME[=VALUE]");
  add_repeatable(app, "--local-size", arguments.local_sizes,
                 "A work-group size that the kernel will run with")
      ->type_name("KERNEL=XxY");
  app.add_flag("--shared-options", arguments.shares_options,
               "Other files get these options too, so this one need not use them all");
}

void add_budget(CLI::App& app, Budget& budget) {
  const auto add = [&](const char* name, auto& value, const char* help, const char* unit,
                       int most) {
    app.add_option(name, value, help)->type_name(unit)->check(CLI::Range(0, most).description(""));
  };
  add("--max-registers", budget.max_registers, "Fail if a GPU's kernel uses more", "N", 1 << 20);
  add("--max-spill", budget.max_spill, "Fail if it spills more", "BYTES", 1 << 30);
  add("--min-occupancy", budget.min_occupancy, "Fail if its occupancy is lower", "PERCENT", 100);
}

/// The options of a compile that have no bearing on a check.
void add_output_settings(CLI::App& app, Arguments& arguments) {
  add_repeatable(app, "-t,--target", arguments.targets, "See 'clpc targets' (spirv)")
      ->type_name("TARGET")
      ->delimiter(',');
  app.add_flag("--no-source", arguments.no_source, "Leave the source out of the bundle");
  add_no_compress(app, arguments);
  app.add_option("--namespace", arguments.name_space, "For generated code (kernels; in Java, none)")
      ->type_name("NAME");
  app.add_option("--embed", arguments.embed, "How host code holds the bytes: auto or array")
      ->type_name("FORM")
      ->check(CLI::IsMember({"auto", "array"}).description(""));
  app.add_flag("--no-cache", arguments.no_cache, "Neither read nor fill the compile cache");
  app.add_option("--ptxas", arguments.tools.ptxas, "NVIDIA's assembler")->type_name("PATH");
  add_budget(app, arguments.budget);
  add_timeout(app, arguments);
  app.add_flag("-v,--verbose", arguments.tools.verbose, "Show every driver's log");
}

/// So that a build can give a check the options of its compile.
void ignore_output_settings(CLI::App& app) {
  CLI::App compile;
  Arguments unused;
  compile.set_help_flag();
  add_output_settings(compile, unused);
  for (const CLI::Option* option : compile.get_options()) {
    const std::string names = option->get_name(false, true);
    CLI::Option* ignored =
        option->get_expected_min() == 0
            ? app.add_flag(names)
            : app.add_option(names)->expected(1)->take_all()->allow_extra_args(false);
    ignored->group("");
  }
}

void describe_compile(CLI::App& app, Arguments& arguments) {
  app.set_version_flag("--version", "clpc " CLPC_VERSION);
  app.add_option("files", arguments.inputs, "Kernel sources, or bundles")->type_name("FILE");
  CLI::Option* output = app.add_option("-o", arguments.output, "Its extension says what to write")
                            ->type_name("OUTPUT");
  CLI::Option* folder =
      app.add_option("--out-dir", arguments.output_folder, "Write DIR/STEM.EXT for each file")
          ->type_name("DIR")
          ->excludes(output);
  app.add_option("--emit", arguments.emit, "The kind of output, as its extension")
      ->type_name("EXT");
  add_jobs(app, arguments, "Compile");
  add_output_settings(app, arguments);
  add_program_settings(app, arguments, "Build");
  app.add_option("--name", arguments.name, "The program's name (the first file's stem)")
      ->type_name("NAME")
      ->excludes(folder);
  app.add_flag("--concatenate", arguments.concatenates,
               "Read the files as one text, in which they share macros and types")
      ->excludes(folder);
  app.add_option("--data", arguments.data_file, "Put the bytes in this .cpp or .c file")
      ->type_name("FILE")
      ->excludes(folder);
}

void add_findings_options(CLI::App& app, Arguments& arguments) {
  app.add_option("--format", arguments.check.format, "text, json, sarif or github (text)")
      ->type_name("FORMAT")
      ->check(CLI::IsMember({"text", "json", "sarif", "github"}).description(""));
  app.add_option("-o", arguments.output, "Write the findings to this file")->type_name("FILE");
}

void describe_check(CLI::App& app, Arguments& arguments) {
  CheckOptions& check = arguments.check;
  app.add_option("files", arguments.inputs, "Kernel sources, each a program, or recordings")
      ->type_name("FILE");
  add_repeatable(app, "--profile", check.profiles, "A shipped profile, or a .json file (desktop)")
      ->type_name("P");
  app.add_flag("--list-profiles", check.list_profiles, "Show the shipped profiles");
  add_findings_options(app, arguments);
  app.add_flag("--report", check.report, "Show each kernel's resources beside the limits");
  app.add_option("--name", arguments.name, "Link the files into one program")->type_name("NAME");
  app.add_flag("--concatenate", arguments.concatenates, "Read the files as one text");
  add_program_settings(app, arguments, "Check");
  app.add_option("--stamp", check.stamp, "Write this file if there is no error")->type_name("FILE");
  add_jobs(app, arguments, "Check");
  ignore_output_settings(app);
}

void describe_devices(CLI::App& app, Arguments& arguments) {
  app.add_flag("--json", arguments.json, "Print JSON");
  app.add_flag("--known", arguments.recordings.lists_known,
               "Show those that 'clpc record --as' knows");
  app.add_option("--device", arguments.selector, "Only those that match")->type_name("SELECTOR");
  add_timeout(app, arguments);
}

void describe_inspect(CLI::App& app, Arguments& arguments) {
  app.add_option("bundle", arguments.inputs,
                 "A .clpb file, a program or library with bundles inside, or a recording")
      ->type_name("FILE")
      ->required()
      ->expected(1);
  CLI::Option* json =
      app.add_flag("--json", arguments.json, "Print JSON, with the whole interface");
  app.add_option("--disassemble", arguments.shown_image, "Print this image as text")
      ->type_name("IMAGE")
      ->excludes(json);
}

void describe_merge(CLI::App& app, Arguments& arguments) {
  app.add_option("bundles", arguments.inputs, "The .clpb files, or recordings")
      ->type_name("FILE")
      ->required();
  app.add_option("-o", arguments.output, "The bundle or the recording to write")
      ->type_name("FILE")
      ->required();
  add_no_compress(app, arguments);
}

void describe_cache(CLI::App& app, Arguments& arguments) {
  app.add_flag("--clear", arguments.clear, "Empty the caches");
  app.add_flag("--json", arguments.json, "Print JSON");
}

void describe_sanitize(CLI::App& app, Arguments& arguments) {
  SanitizeOptions& options = arguments.sanitizing;
  std::vector<std::string> names;
  for (const sanitizer::FaultKind& kind : sanitizer::fault_kinds()) {
    names.emplace_back(kind.name);
  }
  app.footer("The command follows: clpc sanitize -- COMMAND...\nThe checks are " +
             base::join(names, ", ") + ".");
  add_findings_options(app, arguments);
  for (CLI::Option* option :
       {add_repeatable(app, "--only", options.only, "These checks, and out-of-bounds"),
        add_repeatable(app, "--skip", options.skipped, "All checks but these")}) {
    option->type_name("A,B")->delimiter(',')->check(CLI::IsMember(names).description(""));
  }
  app.add_option("--groups", options.groups,
                 "How many work-groups of a launch are checked for races (16)")
      ->type_name("N")
      ->check(CLI::Range(1, 4096).description(""));
  add_repeatable(app, "--source-dir", options.source_folders, "Where the files of a bundle are")
      ->type_name("DIR")
      ->check(CLI::ExistingDirectory.description(""));
  add_stand_in(app, arguments.running);
}

template <void (*describe)(CLI::App&, RunOptions&)>
void describe_running(CLI::App& app, Arguments& arguments) {
  describe(app, arguments.running);
}

void describe_ship(CLI::App& app, Arguments& arguments) {
  app.add_option("folder", arguments.inputs, "The recording")
      ->type_name("DIR")
      ->required()
      ->expected(1);
  app.add_option("-o", arguments.output, "The folder to make")->type_name("FOLDER")->required();
  app.add_flag("--with-source", arguments.recordings.with_source,
               "Add the programs' texts, and a script that precompiles them where it runs");
  app.add_option("--windows", arguments.recordings.windows_release,
                 "Make it for Windows, from this folder of clpc's release for Windows")
      ->type_name("RELEASE");
}

void describe_precompile(CLI::App& app, Arguments& arguments) {
  app.add_option("folder", arguments.inputs, "The recording")
      ->type_name("DIR")
      ->required()
      ->expected(1);
  add_repeatable(app, "-t,--target", arguments.targets,
                 "native (the default), a GPU, or recorded for the recorded GPUs")
      ->type_name("TARGET")
      ->delimiter(',');
  app.add_flag("--recompile", arguments.recordings.recompiles,
               "Use clpc's own compiler, even where the driver's PTX is recorded");
  arguments.jobs = std::max(std::thread::hardware_concurrency(), 1U);
  add_jobs(app, arguments, "Compile");
  add_no_compress(app, arguments);
  app.add_option("--ptxas", arguments.tools.ptxas, "NVIDIA's assembler")->type_name("PATH");
  add_timeout(app, arguments);
}

struct Subcommand {
  const char* name;
  Command command;
  const char* summary;
  void (*describe)(CLI::App&, Arguments&);
};

constexpr Subcommand subcommands[] = {
    {"check", Command::check, check_usage, describe_check},
    {"devices", Command::devices, "Shows this machine's OpenCL platforms and devices.",
     describe_devices},
    {"targets", Command::targets, "Shows the targets, and which this machine can build.",
     [](CLI::App&, Arguments&) {}},
    {"inspect", Command::inspect, "Shows the kernels and images of a bundle or a recording.",
     describe_inspect},
    {"merge", Command::merge, "Joins bundles of one program, or recordings.", describe_merge},
    {"cache", Command::cache, "Shows the compile cache and this machine's cache.", describe_cache},
    {"record", Command::record, record_summary, describe_running<describe_posed_run>},
    {"precompile", Command::precompile, "Makes machine code of a recording's programs.",
     describe_precompile},
    {"replay", Command::replay, replay_summary, describe_running<describe_replay>},
    {"prune", Command::prune,
     "Runs a command, and drops the recorded programs that it no longer builds.",
     describe_running<describe_posed_run>},
    {"ship", Command::ship, "Makes a folder that replays a recording on machines with no clpc.",
     describe_ship},
    {"sanitize", Command::sanitize,
     "Runs a command, and finds the bugs of its kernels as they run.", describe_sanitize},
    {"instrument", Command::instrument,
     "Compiles a kernel for 'clpc sanitize'. It is not for users.",
     [](CLI::App& app, Arguments& arguments) {
       app.add_option("files", arguments.inputs)->required()->expected(2);
     }},
};

/// A first word that is no file and has no extension was meant as a command.
void refuse_unknown_command(const std::string& word) {
  std::error_code ignored;
  if (word.empty() || word.find_first_of("./@") != std::string::npos || word.starts_with('-') ||
      std::filesystem::exists(word, ignored)) {
    return;
  }
  std::vector<std::string> names;
  for (const Subcommand& each : subcommands) {
    if (each.command != Command::instrument) {
      names.emplace_back(each.name);
    }
  }
  throw base::setup_failure("'" + word + "' is neither a command nor a file; the commands are " +
                            base::join(names, ", "));
}

}  // namespace

bool runs_application(const std::string& word) {
  return base::has_word("record replay prune sanitize", word);
}

Input Arguments::input_for(const std::string& path) const {
  Input input{path, source};
  if (!language_given && path.ends_with(".clcpp")) {
    input.options.language = Language::named("CLC++");
  }
  return input;
}

std::vector<Input> Arguments::inputs_for(const std::vector<std::string>& paths) const {
  std::vector<Input> files;
  for (const std::string& path : paths) {
    files.push_back(input_for(path));
    if (files.back().options.language.name != files[0].options.language.name) {
      throw base::setup_failure("'" + paths[0] + "' and '" + path +
                                "' are in different languages; give one with -cl-std=");
    }
  }
  if (!concatenates) {
    return files;
  }
  Input whole = files.back();
  for (std::size_t i = 0; i + 1 < paths.size(); ++i) {
    whole.files->read(paths[i]);  // If it is missing, no folder of -I may supply another.
    whole.options.forced_includes.push_back(paths[i]);
  }
  return {whole};
}

Arguments parse_arguments(const std::vector<std::string>& words, TargetTable targets,
                          std::ostream& out, Pipes pipes) {
  Arguments arguments;
  arguments.target_table = std::move(targets);
  arguments.source.colour = isatty(STDERR_FILENO) != 0 && base::environment("NO_COLOR").empty() &&
                            base::environment("TERM") != "dumb";
  const auto* subcommand = std::ranges::find_if(
      subcommands, [&](const Subcommand& each) { return !words.empty() && words[0] == each.name; });
  CLI::App app{usage, "clpc"};
  const bool runs = !words.empty() && runs_application(words[0]);
  std::vector<std::string> own_words = words;
  if (runs) {
    take_application(own_words, arguments.running);
  }
  auto [rest, response_files] = expand_response_files(own_words, pipes);
  arguments.depfile.response_files = std::move(response_files);
  if (subcommand != std::end(subcommands)) {
    arguments.command = subcommand->command;
    app.name("clpc " + words[0])->description(subcommand->summary);
    subcommand->describe(app, arguments);
    rest.erase(rest.begin());
  } else {
    refuse_unknown_command(words.empty() ? "" : words[0]);
    app.formatter(std::make_shared<WithOwnUsage>());
    describe_compile(app, arguments);
  }
  if (arguments.command == Command::compile || arguments.command == Command::check) {
    app.footer(compiler_options_help);
    rest = take_compiler_options(rest, arguments);
  }
  try {
    app.allow_extras();
    app.parse(std::vector<std::string>{rest.rbegin(), rest.rend()});
    for (const std::string& word : app.remaining()) {
      if (runs && !word.starts_with('-')) {
        throw CLI::ParseError{"put -- before the command '" + word + "'", 2};
      }
      if (word != "--") {
        throw CLI::ParseError{
            (word.starts_with('-') ? "unknown option '" : "unexpected argument '") + word + "'", 2};
      }
    }
  } catch (const CLI::Success& request) {
    app.exit(request, out);
    arguments.command = Command::done;
  } catch (const CLI::ParseError& error) {
    throw base::setup_failure(std::string{error.what()} + "; see " + app.get_name() + " --help");
  }
  return arguments;
}

}  // namespace clpc::tools
