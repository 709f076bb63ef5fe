#include <CLI/CLI.hpp>
#include <iostream>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/process/foreground.hpp"
#include "base/process/inheritance.hpp"
#include "base/process/start.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"
#include "layer/events/events.hpp"
#include "tools/application/commands.hpp"
#include "tools/application/under_layer.hpp"
#include "tools/device/commands.hpp"

namespace {

using clpc::base::setup_failure;

/// For the `run.cmd` of a shipped folder.
int run_with_library(const clpc::tools::RunOptions& options) {
  clpc::tools::require_application(options);
  clpc::process::Inheritance inherited;
  const std::string folder = clpc::base::absolute_path(options.folder);
  inherited.prefer_library(folder + "/" CLPC_STAND_IN_FILE, options.application[0]);
  inherited.put_first(clpc::layer::variable::replay, folder + "/" + clpc::layer::shipped_folder);
  return clpc::process::run_in_foreground(options.application);
}

/// `words` do not include the program's name. Gives the exit status.
int run(std::vector<std::string> words, clpc::device_tool::Arguments& arguments) {
  CLI::App app{"The part of clpc that talks to OpenCL drivers.", "clpc-device"};
  app.set_version_flag("--version", "clpc-device " CLPC_VERSION);
  app.require_subcommand(1);
  // Options without a group are for clpc, and are not shown.
  app.add_option("--error-file", arguments.error_file)->group("");

  CLI::App* list = app.add_subcommand("list", "Show this machine's platforms and devices");
  CLI::App* add =
      app.add_subcommand("add", "Add this machine's native images to bundles or recordings");
  CLI::App* load = app.add_subcommand("load", "Load a bundle as a program would, and report");
  for (CLI::App* command : {list, add, load}) {
    command->add_option("--device", arguments.selector, "Such as gpu+vendor=amd")
        ->type_name("SELECTOR");
  }
  add->add_option("bundles", arguments.bundles, ".clpb files, or recordings")->required();
  load->add_option("bundle", arguments.bundles, "A .clpb file")
      ->required()
      ->expected(1)
      ->allow_extra_args(false);
  CLI::Option* definitions =
      load->add_option("-D", arguments.definitions, "Define a macro, which may choose a variant")
          ->type_name("NAME[=VALUE]")
          ->allow_extra_args(false);
  load->add_flag("--all-variants", arguments.all_variants, "Load each variant in turn")
      ->excludes(definitions);
  for (CLI::App* command : {list, load}) {
    command->add_flag("--json", arguments.json, "Print JSON");
  }
  for (CLI::App* command : {list, add}) {
    command->add_option("--timeout", arguments.timeout_seconds, "The time limit for each driver")
        ->type_name("SECONDS")
        ->check(CLI::Range(1, 1'000'000));
    command->add_flag("-w", arguments.no_warnings, "Show no warnings");
  }
  list->add_flag("--packed", arguments.packed)->group("");
  list->add_option("-o", arguments.output, "Write to a file")->type_name("FILE");
  add->add_option("-o", arguments.output, "The bundle to write")->type_name("FILE");
  add->add_option("--out-dir", arguments.output_folder, "Write each bundle to this folder")
      ->type_name("DIR");
  add->add_flag("--in-place", arguments.in_place, "Replace each bundle");
  add->add_flag_callback(
      "--no-compress", [&] { arguments.format = clpc::bundle::Format::plain; },
      "Write format 1, which any runtime reads");
  add->add_option("-j", arguments.jobs, "How many bundles to work on at once")
      ->type_name("N")
      ->check(CLI::Range(1, 1024));
  add->add_option("--ptxas", arguments.ptxas, "NVIDIA's assembler")->type_name("PATH");
  add->add_flag("--quiet-start", arguments.quiet_start, "Do not warn of drivers that cannot start");
  add->add_flag("-v,--verbose", arguments.verbose, "Show every driver's log");

  clpc::tools::RunOptions running;
  CLI::App* record = app.add_subcommand("record", clpc::tools::record_summary);
  CLI::App* replay = app.add_subcommand("replay", clpc::tools::replay_summary);
  CLI::App* shipped = app.add_subcommand("run")->group("");
  clpc::tools::describe_posed_run(*record, running);
  clpc::tools::describe_replay(*replay, running);
  shipped->add_option("folder", running.folder)->required();
  if (!words.empty() && clpc::base::has_word("record replay run", words[0])) {
    clpc::tools::take_application(words, running);
  }

  try {
    app.parse(std::vector<std::string>{words.rbegin(), words.rend()});
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw setup_failure(std::string{error.what()} + "; see clpc-device --help");
  }
  if (*record || *replay) {
    return (*record ? clpc::tools::record : clpc::tools::replay)(running, std::cerr);
  }
  if (*shipped) {
    return run_with_library(running);
  }
  // What it builds is no part of an application that is being recorded or replayed.
  clpc::base::unset_environment(clpc::layer::variable::record);
  clpc::base::unset_environment(clpc::layer::variable::replay);
  if (*list) {
    clpc::device_tool::list(arguments, std::cout, std::cerr);
  } else if (*add) {
    clpc::device_tool::add(arguments, std::cerr);
  } else {
    clpc::device_tool::load(arguments, std::cout);
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words = clpc::process::prepare(argc, argv);
  clpc::device_tool::Arguments arguments;
  try {
    const int status = run({words.begin() + 1, words.end()}, arguments);
    if (!std::cout.flush()) {
      throw setup_failure("cannot write to standard output");
    }
    return status;
  } catch (const std::exception& error) {
    if (arguments.error_file.empty() || clpc::base::is_reported(error)) {
      throw;
    }
    clpc::base::write_file(arguments.error_file, error.what());
    return static_cast<int>(clpc::base::status_of(error));
  }
} catch (const std::exception& error) {
  return static_cast<int>(clpc::base::report(error, std::cerr));
}
