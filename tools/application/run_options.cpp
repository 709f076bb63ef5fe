#include "tools/application/run_options.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

namespace clpc::tools {
namespace {

void describe_run(CLI::App& app, RunOptions& options) {
  app.footer("The command follows: " + app.get_name() + " DIR -- COMMAND...");
  app.add_option("folder", options.folder, "The recording")
      ->type_name("DIR")
      ->required()
      ->check([](const std::string& path) { return path.empty() ? "it is empty" : ""; });
  add_stand_in(app, options);
}

}  // namespace

void take_application(std::vector<std::string>& words, RunOptions& options) {
  const auto end = std::ranges::find(words, "--");
  options.application.assign(end + (end != words.end() ? 1 : 0), words.end());
  words.erase(end, words.end());
}

void add_stand_in(CLI::App& app, RunOptions& options) {
  app.add_flag("--stand-in", options.stand_in,
               "Take the place of the OpenCL library even if that has layers");
}

void describe_posed_run(CLI::App& app, RunOptions& options) {
  describe_run(app, options);
  app.add_option("--as", options.poses,
                 "Run as this device: a file of 'clpc devices --json', or a known one's name")
      ->type_name("DEVICE")
      ->allow_extra_args(false);
}

void describe_replay(CLI::App& app, RunOptions& options) {
  describe_run(app, options);
  app.get_option("folder")->required(false)->description(
      "The recording; with none, only the cache");
  app.add_flag("--strict", options.strict,
               "A build that the recording cannot serve fails, and so does clpc");
  CLI::Option* verify =
      app.add_flag("--verify", options.verifies,
                   "Run launches from the source too, and compare values and times");
  app.add_option("--tolerance", options.tolerance,
                 "By how many units in the last place they may differ (4)")
      ->type_name("ULP")
      ->check(CLI::NonNegativeNumber.description(""))
      ->needs(verify);
  app.add_option("--report", options.report, "Write what was served and missed, as JSON")
      ->type_name("FILE");
}

}  // namespace clpc::tools
