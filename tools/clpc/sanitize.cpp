#include <filesystem>

#include "base/files.hpp"
#include "base/packing.hpp"
#include "base/process/scratch.hpp"
#include "base/process/shared_file.hpp"
#include "base/this_process.hpp"
#include "compiler/checks/report/text.hpp"
#include "sanitizer/messages.hpp"
#include "tools/application/under_layer.hpp"
#include "tools/clpc/commands.hpp"
#include "tools/clpc/report_formats.hpp"
#include "tools/recordings/each_program.hpp"

namespace clpc::tools {
namespace {

namespace fs = std::filesystem;
using recordings::counted;
using sanitizer::Fault;
using sanitizer::Observation;

sanitizer::Settings settings_of(const SanitizeOptions& options) {
  sanitizer::Settings settings{{}, options.groups, fs::read_symlink("/proc/self/exe"), {}};
  for (const sanitizer::FaultKind& kind : sanitizer::fault_kinds()) {
    const bool is_chosen = options.only.empty() || std::ranges::count(options.only, kind.name) != 0;
    settings.checks.set(kind.fault,
                        is_chosen && std::ranges::count(options.skipped, kind.name) == 0);
  }
  if (std::ranges::count(options.skipped, "out-of-bounds") != 0) {
    throw base::setup_failure("out-of-bounds cannot be skipped, since the other checks rely on it");
  }
  settings.checks.set(Fault::out_of_bounds, true);
  for (const std::string& folder : options.source_folders) {
    settings.source_folders.push_back(fs::absolute(folder));
  }
  return settings;
}

/// A place in the code is one finding, whichever kernel it is in. So is each of a kernel's
/// parameters.
checks::Report report_of(const LayerRun& run) {
  checks::Report report;
  std::map<std::string, std::size_t> indexes;
  for (const Event& event : run.of_kind(EventKind::fault)) {
    const auto seen = base::unpack<Observation>(event.observation);
    const sanitizer::Place& place = seen.place;
    const std::string key = base::pack(
        seen.fault, place, seen.work_item.empty() ? seen.kernel + " " + seen.parameter : "");
    if (const auto [entry, is_new] = indexes.emplace(key, report.findings.size()); !is_new) {
      report.findings[entry->second].observed[0].count += seen.count;
      continue;
    }
    checks::Finding finding{
        kind_of(seen.fault).name,
        {place.file, place.line, place.line != 0 ? place.column : 0, place.text},
        seen.message};
    finding.severity = checks::Severity::error;
    finding.observed = {seen};
    report.findings.push_back(std::move(finding));
    report.files.push_back(place.file);
  }
  report.sort();
  return report;
}

std::vector<std::string> gaps_of(const LayerRun& run) {
  std::map<std::string, std::set<std::string>> kernels;
  for (const Event& event : run.of_kind(EventKind::not_checked)) {
    kernels[event.detail].insert(event.kernels.at(0));
  }
  std::vector<std::string> gaps;
  for (const auto& [gap, names] : kernels) {
    gaps.push_back("not checked in " + recordings::kernels_text({names.begin(), names.end()}) +
                   ": " + gap);
  }
  return gaps;
}

}  // namespace

int sanitize(const Arguments& arguments, std::ostream& out, std::ostream& log) {
  require_application(arguments.running);
  if (!arguments.output.empty()) {
    process::check_writable(arguments.output);
  }
  const auto settings =
      process::SharedFile::in_memory(base::pack(settings_of(arguments.sanitizing)));
  base::set_environment(layer::variable::sanitize, settings.path());
  const LayerRun run = run_under_layer(arguments.running, log);

  checks::Report report = report_of(run);
  report.gaps = gaps_of(run);
  write_findings(report, {}, arguments, out, log);
  for (const std::string& gap : report.gaps) {
    log << "clpc: note: " << gap << '\n';
  }
  const std::size_t launches = run.of_kind(EventKind::checked).size();
  log << "clpc: " << counted(report.findings.size(), "finding") << " in " << launches
      << (launches == 1 ? " checked launch\n" : " checked launches\n");
  return report.findings.empty() ? run.status : 1;
}

}  // namespace clpc::tools
