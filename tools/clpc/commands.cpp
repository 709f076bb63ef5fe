#include "tools/clpc/commands.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/files.hpp"
#include "base/process/scratch.hpp"
#include "base/store/store.hpp"
#include "base/text.hpp"
#include "bundle/compressor/compressor.hpp"
#include "bundle/merge.hpp"
#include "clpc/error.hpp"
#include "devices/tools/device_tool.hpp"
#include "tools/application/poses.hpp"
#include "tools/clpc/device_target.hpp"
#include "tools/running/commands.hpp"

namespace clpc::tools {
namespace {

void merge(const Arguments& arguments) {
  process::check_writable(arguments.output);
  bundle::Contents contents = bundle::open_contents(arguments.inputs[0]);
  for (std::size_t i = 1; i < arguments.inputs.size(); ++i) {
    const bundle::Contents other = bundle::open_contents(arguments.inputs[i]);
    try {
      merge_into(contents, other);
    } catch (const Error& error) {
      throw base::setup_failure("cannot merge '" + arguments.inputs[0] + "' and '" +
                                arguments.inputs[i] + "': " + error.what());
    }
  }
  base::write_file(arguments.output,
                   write_as(std::min(arguments.format, contents.format), contents));
}

void show_caches(const Arguments& arguments, std::ostream& out) {
  nlohmann::ordered_json report;
  std::string text;
  for (const char* name : {base::compile_store, base::machine_store}) {
    const base::Store store = base::Store::named(name);
    if (arguments.clear) {
      store.clear();
    }
    const base::Usage usage = store.usage();
    report[name] = {{"folder", store.folder()},
                    {"entries", usage.entries},
                    {"bytes", usage.bytes},
                    {"limit", store.limit()}};
    text += !store.is_on() ? fmt::format("{}  off\n", name)
                           : fmt::format("{}  {} {}, {} of {}, in {}\n", name, usage.entries,
                                         usage.entries == 1 ? "entry" : "entries",
                                         base::bytes_text(usage.bytes),
                                         base::bytes_text(store.limit()), store.folder());
  }
  out << (arguments.json
              ? report.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n"
              : text);
}

void list_devices(const Arguments& arguments, std::ostream& out, std::ostream& log) {
  if (arguments.recordings.lists_known) {
    out << describe_known_devices(arguments.json);
    return;
  }
  const process::ScratchFolder scratch;
  std::vector<std::string> command{"list", "-o", scratch / "devices", "--timeout",
                                   std::to_string(arguments.tools.timeout_seconds)};
  if (arguments.json) {
    command.emplace_back("--json");
  }
  if (!arguments.selector.empty()) {
    command.push_back("--device=" + arguments.selector);
  }
  devices::run_device_tool(command, log);
  out << base::read_file(scratch / "devices");
}

void print_targets(const Arguments& arguments, std::ostream& out) {
  for (const TargetKind& kind : arguments.target_table) {
    std::string state = "This machine can build it.";
    try {
      std::ostringstream warnings;
      kind.make(kind.example, arguments.tools).front()->environment(warnings);
      state += "\n" + warnings.str();
    } catch (const base::Failure& failure) {
      state = "This machine cannot build it: " + std::string{failure.what()};
    }
    out << fmt::format("{:<20}{}\n", kind.usage, kind.summary);
    for (const std::string& line : base::split(state, "\n")) {
      constexpr std::string_view prefix = "clpc: warning: ";
      out << fmt::format("{:<20}{}\n", "",
                         line.starts_with(prefix) ? "But " + line.substr(prefix.size()) : line);
    }
  }
}

int run(const Arguments& arguments) {
  switch (arguments.command) {
    case Command::compile:
      return static_cast<int>(compile(arguments, std::cerr));
    case Command::check:
      return static_cast<int>(check(arguments, std::cout, std::cerr));
    case Command::precompile:
      return static_cast<int>(precompile(arguments, std::cerr));
    case Command::record:
      return record(arguments.running, std::cerr);
    case Command::replay:
      return replay(arguments.running, std::cerr);
    case Command::prune:
      return prune(arguments.running, std::cerr);
    case Command::sanitize:
      return sanitize(arguments, std::cout, std::cerr);
    case Command::instrument:
      instrument(arguments);
      break;
    case Command::devices:
      list_devices(arguments, std::cout, std::cerr);
      break;
    case Command::ship:
      ship(arguments, std::cerr);
      break;
    case Command::targets:
      print_targets(arguments, std::cout);
      break;
    case Command::inspect:
      (std::filesystem::is_directory(arguments.inputs[0]) ? inspect_recording : inspect)(arguments,
                                                                                         std::cout);
      break;
    case Command::merge:
      std::filesystem::is_directory(arguments.inputs[0]) ? merge_recordings(arguments, std::cerr)
                                                         : merge(arguments);
      break;
    case Command::cache:
      show_caches(arguments, std::cout);
      break;
    case Command::done:
      break;
  }
  return 0;
}

}  // namespace

int run_clpc(const std::vector<std::string>& words, TargetTable targets) try {
  targets.push_back(device_target_kind());
  const Arguments arguments = parse_arguments(words, std::move(targets), std::cout);
  const int status = run(arguments);
  if (!std::cout.flush()) {
    throw base::setup_failure("cannot write to standard output");
  }
  return status;
} catch (const std::exception& error) {
  return static_cast<int>(base::report(error, std::cerr));
}

}  // namespace clpc::tools
