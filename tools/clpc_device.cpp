#include <CLI/CLI.hpp>
#include <iostream>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/process/start.hpp"
#include "layer/events/events.hpp"
#include "tools/device/commands.hpp"

namespace {

using clpc::base::setup_failure;

void run(int argc, char** argv, clpc::device_tool::Arguments& arguments) {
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

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return;
  } catch (const CLI::ParseError& error) {
    throw setup_failure(std::string{error.what()} + "; see clpc-device --help");
  }
  if (*list) {
    clpc::device_tool::list(arguments, std::cout, std::cerr);
  } else if (*add) {
    clpc::device_tool::add(arguments, std::cerr);
  } else {
    clpc::device_tool::load(arguments, std::cout);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  clpc::process::prepare();
  // What it builds is no part of an application that is being recorded or replayed.
  unsetenv(clpc::layer::variable::record);
  unsetenv(clpc::layer::variable::replay);
  clpc::device_tool::Arguments arguments;
  try {
    run(argc, argv, arguments);
    if (!std::cout.flush()) {
      throw setup_failure("cannot write to standard output");
    }
    return 0;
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
