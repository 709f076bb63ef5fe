#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/packing.hpp"
#include "base/process/child.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"
#include "compiler/checks/checker.hpp"
#include "compiler/checks/report/text.hpp"
#include "compiler/emit/depfile.hpp"
#include "compiler/pipeline/unused_definitions.hpp"
#include "compiler/simulation/ir_checks.hpp"
#include "devices/extensions.hpp"
#include "devices/profiles.hpp"
#include "devices/vendors.hpp"
#include "source/reading.hpp"
#include "tools/clpc/commands.hpp"
#include "tools/clpc/profile_files.hpp"
#include "tools/clpc/recorded_inputs.hpp"
#include "tools/clpc/report_formats.hpp"
#include "tools/clpc/variants.hpp"
#include "tools/recordings/each_program.hpp"

namespace clpc::tools {
namespace {

namespace fs = std::filesystem;
using base::setup_failure;
using base::Status;
using checks::Profile;
using checks::Report;
using Files = std::vector<std::string>;

/// A list may have commas, unless it is a file's path.
Files profile_arguments(const Arguments& arguments) {
  Files all;
  for (const std::string& each : arguments.check.profiles) {
    std::error_code ignored;
    const Files parts =
        fs::exists(each, ignored) || each.empty() ? Files{each} : base::split(each, ",");
    all.insert(all.end(), parts.begin(), parts.end());
  }
  return all.empty() ? Files{devices::default_profile} : all;
}

bool is_recorded(const Files& program) {
  return program[0].ends_with(".json");
}

std::vector<Profile> profiles_of(const recording::Recorded& program) {
  std::vector<Profile> profiles;
  for (const recording::RecordedDevice& device : program.devices) {
    if (device.status == 0) {
      profiles.push_back({devices::completed_by_profile(device.description)});
    }
  }
  return profiles;
}

Report with_stored_paths(Report report, const RecordedInputs& recorded) {
  const auto rename = [&](std::string& path) {
    const std::string stored = recorded.stored_path(path);
    if (!stored.empty()) {
      path = stored;
    }
  };
  std::ranges::for_each(report.files, rename);
  for (checks::KernelUse& kernel : report.kernels) {
    rename(kernel.location.file);
  }
  for (checks::Finding& finding : report.findings) {
    rename(finding.location.file);
    for (checks::Note& note : finding.notes) {
      rename(note.location.file);
    }
  }
  return report;
}

auto known_local_sizes(const std::vector<LocalSize>& declared, const recording::Ranges& recorded) {
  decltype(Profile::local_sizes) sizes;
  for (const auto& [kernel, size] : declared) {
    sizes[kernel].insert(size);
  }
  for (const auto& [kernel, ranges] : recorded) {
    for (const recording::Range& range : ranges) {
      bundle::WorkSize size{1, 1, 1};
      for (std::size_t i = 0; i < range.global.size(); ++i) {
        if (!range.local.empty()) {
          size.at(i) = range.local[i];
        } else if (range.global[i] != 1) {
          size.at(i) = 0;  // The driver chooses.
        }
      }
      sizes[kernel].insert(size);
    }
  }
  return sizes;
}

std::vector<Profile> choose_profiles(const Arguments& arguments) {
  const auto content = [](const devices::Description& device) {
    return base::pack(device, device.macros, device.faults, device.unlisted_extensions,
                      device.errors);
  };
  std::vector<Profile> profiles;
  for (const std::string& argument : profile_arguments(arguments)) {
    for (devices::Description& device : find_profiles(argument)) {
      const auto same_name = std::ranges::find(
          profiles, device.name, [](const Profile& each) { return each.device.name; });
      if (same_name == profiles.end() || content(same_name->device) != content(device)) {
        device.name += same_name != profiles.end() ? " (" + argument + ")" : "";
        profiles.push_back({std::move(device)});
      }
    }
  }
  // No option gives a real device an extension. The default one follows what a compile assumes.
  for (Profile& profile : profiles) {
    for (const std::string& change : arguments.source.extension_changes) {
      if (profile.device.name == devices::default_profile) {
        devices::change_extension(profile.environment.extensions, change);
      }
    }
  }
  return profiles;
}

std::vector<Input> units_of(const Files& files, const Arguments& arguments) {
  for (const std::string& path : files) {
    if (path.ends_with(".clpb")) {
      throw setup_failure("'" + path + "' is a bundle; check the sources that it was made from");
    }
    source::read_source(path);
  }
  std::vector<Input> units = arguments.inputs_for(files);
  for (Input& unit : units) {
    unit.options.extension_changes.clear();
  }
  return units;
}

class Checker {
 public:
  explicit Checker(const Arguments& arguments)
      : arguments_{arguments},
        profiles_{choose_profiles(arguments)},
        declared_sizes_{parse_local_sizes(arguments.local_sizes)},
        variants_{parse_variants(arguments_.variants)},
        vendor_definitions_{parse_vendor_macros(arguments_.vendor_macros, variants_[0])} {}

  Files profile_names() const {
    Files names;
    std::ranges::transform(profiles_, std::back_inserter(names),
                           [](const Profile& each) { return each.device.name; });
    return names;
  }

  /// Each program in a process of its own, so that a crash in Clang is only that one's error.
  Report run(Status& status, std::ostream& log) const {
    std::vector<Files> programs;
    for (const std::string& file : arguments_.inputs) {
      if (fs::is_directory(file)) {
        for (const recording::Location& program : recordings::require_programs(file)) {
          programs.push_back({program.file(".json")});
        }
        continue;
      }
      const bool joins = !arguments_.name.empty() || arguments_.concatenates;
      if (programs.empty() || !joins || is_recorded(programs.back())) {
        programs.emplace_back();
      }
      programs.back().push_back(file);
    }
    std::vector<process::Outcome> outcomes(programs.size());
    process::Pool{arguments_.jobs}.run(
        programs.size(),
        [&](std::size_t task) {
          return process::forked([&, task](std::ostream&) {
            const Files& files = programs[task];
            return base::pack(is_recorded(files) ? check_recorded(files[0])
                                                 : check_files(files, programs.size() > 1));
          });
        },
        [&](std::size_t task, process::Outcome outcome) { outcomes[task] = std::move(outcome); });
    Report report;
    for (std::size_t i = 0; i < programs.size(); ++i) {
      try {
        report.absorb(base::unpack<Report>(outcomes[i].take(log, "Clang")));
      } catch (const base::Failure& failure) {
        status = std::max(status, failure.status());
        report.absorb(unreadable(programs[i][0], failure.what()));
      }
    }
    report.sort();
    return report;
  }

 private:
  /// As a finding, so that no format shows a clean result for a file that was not checked.
  Report unreadable(const std::string& file, const std::string& why) const {
    Report report;
    report.files = {file};
    report.findings = {{std::string{checks::compile_error},
                        {file, 0, 0, ""},
                        why,
                        {},
                        checks::Severity::error,
                        profile_names()}};
    return report;
  }

  /// Its files, and then its source, by default for the devices that it was recorded on.
  Report check_recorded(const std::string& notes) const {
    const recording::Location location{fs::path{notes}.parent_path(), fs::path{notes}.stem()};
    recording::Recorded program;
    try {
      program = recording::read_recorded(location);
      if (const std::string damage = recording::read_precompiled(location).damage;
          !damage.empty()) {
        throw Error{damage};
      }
    } catch (const Error& error) {
      return unreadable(notes, error.what());
    }
    Report report;
    report.files = {notes};
    if (!program.has_succeeded() ||
        std::ranges::any_of(program.recipe.units, &recording::Unit::is_spirv)) {
      return report;
    }
    const RecordedInputs recorded{location, program};
    std::vector<Input> units = recorded.inputs();
    for (Input& unit : units) {
      unit.options.warning_options = arguments_.source.warning_options;
      unit.options.check_options = arguments_.source.check_options;
    }
    return with_stored_paths(
        check_units(units, arguments_.check.profiles.empty() ? profiles_of(program) : profiles_,
                    program.ranges),
        recorded);
  }

  Report check_files(const Files& files, bool is_one_of_several) const {
    const std::vector<Input> units = units_of(files, arguments_);
    Report report = check_units(units, profiles_);
    Plan plan;
    plan.variants = variants_;
    plan.vendor_definitions = vendor_definitions_;
    plan.one_of_several = is_one_of_several || arguments_.shares_options;
    plan.with_source = false;
    if (!units[0].options.macros.empty() || !variants_[0].empty() || !vendor_definitions_.empty()) {
      Report unused = find_unused_definitions(read_sources("", units, plan), plan);
      if (units[0].options.warnings_are_errors()) {
        checks::settle_severities(unused, units[0].options, checks::Severity::error);
      }
      report.absorb(std::move(unused));
    }
    return report;
  }

  /// Those of all targets of the device's vendor that have values of their own, or else the others.
  std::vector<Definitions> variants_for(const Profile& profile) const {
    std::vector<Definitions> own;
    for (const std::string& target : targets_with_own_values(arguments_.variants)) {
      if (target.substr(0, target.find(':')) == vendor_of(profile.device)) {
        std::ranges::copy(parse_variants(arguments_.variants, target), std::back_inserter(own));
      }
    }
    return own.empty() ? variants_ : own;
  }

  Report check_units(const std::vector<Input>& units, std::vector<Profile> profiles,
                     const recording::Ranges& ranges = {}) const {
    for (Profile& profile : profiles) {
      profile.local_sizes = known_local_sizes(declared_sizes_, ranges);
    }
    Report report;
    for (const Profile& profile : profiles) {
      for (const Definitions& variant : variants_for(profile)) {
        report.absorb(check_variant(units, variant, profile));
      }
    }
    return report;
  }

  Report check_variant(std::vector<Input> units, const Definitions& variant,
                       const Profile& profile) const {
    const auto vendors = vendor_definitions_.find(vendor_of(profile.device));
    for (Input& unit : units) {
      unit = unit.with(variant).with(vendors != vendor_definitions_.end() ? vendors->second
                                                                          : Definitions{});
    }
    Report report = checks::check_program(units, profile, simulation::check_kernels);
    if (const std::string name = definitions_text(variant); !name.empty()) {
      for (checks::Finding& finding : report.findings) {
        finding.variants = {name};
      }
      for (checks::KernelUse& use : report.kernels) {
        use.variant = name;
      }
    }
    return report;
  }

  const Arguments& arguments_;
  std::vector<Profile> profiles_;
  std::vector<LocalSize> declared_sizes_;
  std::vector<Definitions> variants_;
  VendorDefinitions vendor_definitions_;
};

std::string stamps_depfile(const Arguments& arguments) {
  const DepfileOptions& depfile = arguments.depfile;
  if (!depfile.wanted && depfile.path.empty()) {
    return "";
  }
  if (arguments.check.stamp.empty() && (depfile.path.empty() || depfile.targets.empty())) {
    throw setup_failure("a depfile needs --stamp FILE, or both -MF and -MT");
  }
  return depfile.path.empty() ? arguments.check.stamp + ".d" : depfile.path;
}

/// Throws if an output is also another output, or one of the files that are read.
void check_outputs(const Arguments& arguments, const Files& read) {
  std::set<fs::path> used;
  std::error_code ignored;
  const auto is_new = [&](const std::string& path) {
    return used.insert(fs::weakly_canonical(fs::absolute(path, ignored), ignored)).second;
  };
  std::ranges::for_each(read, is_new);
  for (const std::string& path :
       {arguments.output, arguments.check.stamp, stamps_depfile(arguments)}) {
    if (!path.empty()) {
      process::check_writable(path);
      if (!is_new(path)) {
        throw setup_failure("cannot write '" + path + "': it is also an input, or another output");
      }
    }
  }
}

void print(const Report& report, const Files& profiles, const Arguments& arguments,
           std::ostream& out, std::ostream& log) {
  const std::string& format = arguments.check.format;
  const std::string& path = arguments.output;
  const bool is_structured = format == "json" || format == "sarif";
  log << base::join(report.remarks, "");
  write_findings(report, profiles, arguments, out, log);
  if (!is_structured || !path.empty()) {
    log << checks::summary_line(report);
    out << (arguments.check.report ? checks::resource_table(report) : "");
  }
}

void write_stamp(const Arguments& arguments, const Files& read) {
  const DepfileOptions& options = arguments.depfile;
  if (const std::string path = stamps_depfile(arguments); !path.empty()) {
    const Files targets =
        options.targets.empty() ? Files{escaped_for_make(arguments.check.stamp)} : options.targets;
    base::write_file(path,
                     depfile(targets, read, options.phony ? arguments.inputs.size() : read.size()));
  }
  if (!arguments.check.stamp.empty()) {
    base::write_file(arguments.check.stamp, "");
  }
}

Files with_option_files(Files files, const Arguments& arguments) {
  std::ranges::copy_if(profile_arguments(arguments), std::back_inserter(files), is_profile_file);
  std::ranges::copy(arguments.depfile.response_files, std::back_inserter(files));
  return files;
}

}  // namespace

Status check(const Arguments& arguments, std::ostream& out, std::ostream& log) {
  if (arguments.check.list_profiles) {
    out << describe_shipped_profiles(arguments.check.format == "json");
    return Status::success;
  }
  if (arguments.inputs.empty()) {
    throw setup_failure("no input file; see clpc check --help");
  }
  const Checker checker{arguments};
  check_outputs(arguments, with_option_files(arguments.inputs, arguments));

  Status status = Status::success;
  const Report report = checker.run(status, log);
  const Files read = with_option_files(report.files, arguments);
  check_outputs(arguments, read);
  print(report, checker.profile_names(), arguments, out, log);
  if (report.count(checks::Severity::error) != 0) {
    return std::max(status, Status::bad_kernels);
  }
  write_stamp(arguments, read);
  return status;
}

}  // namespace clpc::tools
