#include "compiler/pipeline/needs.hpp"

#include <fmt/core.h>

#include "compiler/checks/checker.hpp"
#include "compiler/checks/surveyor.hpp"
#include "devices/extensions.hpp"
#include "devices/fit.hpp"

namespace clpc::compiler {
namespace {

/// Moves `-cl-ext=` from the options to the profile, since the checks look only there.
void apply_extension_changes(std::vector<Input>& files, Environment& environment) {
  for (const std::string& change : files[0].options.extension_changes) {
    devices::change_extension(environment.extensions, change);
  }
  for (const std::string& added : environment.additions(files[0].options)) {
    environment.extensions.insert(added);
    environment.unannounced.erase(added);
  }
  for (Input& file : files) {
    file.options.extension_changes.clear();
  }
}

/// Not so if the program tests for the feature, and does without.
bool cannot_do_without(const std::string& alternatives, const std::vector<Input>& files,
                       Environment environment) {
  for (const std::string& name : base::split(alternatives)) {
    devices::change_extension(environment.extensions, "-" + name);
  }
  const checks::Survey found = checks::survey(files, {{}, environment}, checks::Reading::needs);
  return !found.errors.empty() || found.features.contains(alternatives) || found.kernels.empty();
}

bool is_lack(const checks::Finding& finding, const Target& target) {
  return finding.name.starts_with("missing-") ||
         (!finding.excesses.empty() && !target.vendor().empty() && target.has_known_limits());
}

}  // namespace

std::vector<bundle::Setting> find_needs(const std::vector<Input>& files,
                                        const Environment& environment) {
  std::vector<Input> units = files;
  Environment own = environment;
  apply_extension_changes(units, own);
  const checks::Survey found = checks::survey(units, {{}, own}, checks::Reading::needs);
  std::vector<bundle::Setting> needs;
  for (const std::string& alternatives : found.features) {
    if (cannot_do_without(alternatives, units, own)) {
      needs.push_back({devices::condition::needs, alternatives});
    }
  }
  using devices::Resources;
  for (const auto& [name, amount] :
       {std::pair{devices::condition::local_memory, &Resources::local_memory},
        std::pair{devices::condition::work_group_size, &Resources::work_group_size}}) {
    std::uint64_t most = 0;
    for (const checks::KernelUse& kernel : found.kernels) {
      most = std::max(most, kernel.used.*amount);
    }
    if (most > 1) {
      needs.push_back({name, std::to_string(most)});
    }
  }
  return needs;
}

std::optional<Shortfall> find_shortfall(std::vector<Input> files, const PlannedTarget& planned) {
  const Target& target = *planned.target;
  checks::Profile profile{target.devices().at(0),
                          target.narrowed(planned.environment, files[0].options)};
  for (Input& file : files) {
    file.options.warning_options = {"-w"};
    std::erase_if(file.options.check_options,
                  [](const std::string& each) { return each.starts_with("-Werror"); });
    if (target.builds_from_images()) {
      file.options.extension_changes.clear();  // No option gives a vendor's compiler an extension.
    }
  }
  apply_extension_changes(files, profile.environment);
  const checks::Report report = checks::check_program(files, profile, nullptr);
  if (!std::ranges::all_of(report.findings,
                           [&](const auto& each) { return is_lack(each, target); }) ||
      (report.findings.empty() && !report.kernels.empty())) {
    return std::nullopt;
  }
  if (report.findings.empty()) {
    return Shortfall{"", profile.environment};
  }
  const checks::Finding& first = report.findings[0];
  return Shortfall{
      fmt::format("{}:{}: {}", first.location.file, first.location.line, first.full_message()),
      profile.environment};
}

std::string explain(const Shortfall& shortfall, const bundle::Variant& variant) {
  if (!shortfall.error.empty()) {
    return shortfall.error;
  }
  const checks::Profile profile{{}, shortfall.environment};
  for (const auto& [name, value] : variant.needs) {
    if (name == devices::condition::needs && !profile.has_any(value)) {
      return "it has no kernel without " + base::join(base::split(value), " or ") +
             ", which the device lacks";
    }
  }
  return "it has no kernel there";
}

}  // namespace clpc::compiler
