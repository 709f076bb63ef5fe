#include "compiler/checks/checker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/checks/surveyor.hpp"
#include "compiler/frontend/remedy.hpp"

namespace clpc::compiler::checks {
namespace {

constexpr std::size_t max_compile_errors = 20;
constexpr std::string_view unnamed_lack =
    "; it compiles with an extension or feature that the device lacks";

struct Limit {
  const char* check;
  std::uint64_t Resources::* amount;
  const char* wording;
};

constexpr Limit limits[] = {
    {"local-memory", &Resources::local_memory, "uses {} bytes of local memory"},
    {"constant-memory", &Resources::constant_memory, "uses {} bytes of constant memory"},
    {"constant-arguments", &Resources::constant_arguments, "has {} 'constant' arguments"},
    {"argument-size", &Resources::argument_size, "has {} bytes of arguments"},
    {"work-group-size", &Resources::work_group_size, "requires a work-group of {} work-items"},
};

void check_limits(const KernelUse& use, const Profile& profile, std::vector<Finding>& findings) {
  const auto test = [&](const char* check, const std::string& wording, std::uint64_t used,
                        std::uint64_t limit) {
    if (limit != 0 && used > limit) {
      findings.push_back({check, use.location, "kernel '" + use.kernel + "' " + wording});
      findings.back().excesses = {{profile.device.name, used, limit}};
    }
  };
  for (const Limit& limit : limits) {
    test(limit.check, limit.wording, use.used.*limit.amount, profile.device.limits.*limit.amount);
  }
  const std::uint64_t most = profile.device.limits.work_group_size;
  if (most == 0 || use.used.work_group_size <= most) {
    for (std::size_t i = 0; i < use.used.work_item_sizes.size(); ++i) {
      test("work-group-size", "requires {} work-items in dimension " + std::to_string(i),
           use.used.work_item_sizes[i], profile.device.limits.work_items_in(i));
    }
  }
}

void check_language(const Input& input, const Profile& profile, std::vector<Finding>& findings) {
  const Language& language = input.options.language;
  const std::string version =
      fmt::format("{}.{}", language.version / 100, language.version % 100 / 10);
  // C++ for OpenCL reaches a device as SPIR-V or machine code, never as source.
  if (!language.cpp && std::ranges::count(profile.device.language_versions, version) == 0) {
    findings.push_back({"language-version",
                        {input.path, 0, 0, ""},
                        "the program is in OpenCL C " + version + ", which the device lacks"});
  }
}

void append(auto& all, const auto& more) {
  all.insert(all.end(), more.begin(), more.end());
}

/// Clang's errors about missing features say little, and bring others with them. So the program is
/// read again with every feature: errors that remain are its own, and its tree shows what it uses.
Survey explain_errors(const Survey& strict, Survey lenient) {
  const auto remains = [&](const Finding& error) {
    return std::ranges::count(lenient.errors, error.location, &Finding::location) != 0;
  };
  std::vector<CompileError> errors;
  std::vector<Finding> lacks;
  for (CompileError error : strict.errors) {
    if (remains(error)) {
      errors.push_back(std::move(error));
    } else if (error.subject == Subject::generic_pointer) {
      error.name = "missing-generic-pointers";
      error.message += "; that needs __opencl_c_generic_address_space, which the device lacks";
      lacks.push_back(error);
    } else if (lenient.lacks.empty()) {
      error.name = error.subject == Subject::double_type ? "missing-fp64"
                   : error.subject == Subject::half_type ? "missing-fp16"
                                                         : "missing-feature";
      error.message += unnamed_lack;
      lacks.push_back(error);
    }
  }
  lenient.errors = std::move(errors);
  append(lenient.lacks, lacks);
  return lenient;
}

/// Clang's errors that remain may still be in code that only other devices' macros make whole.
void name_what_is_lacking(Survey& found, const std::vector<Input>& units, const Profile& profile) {
  const auto is_vague = [](const Finding& lack) { return lack.message.ends_with(unnamed_lack); };
  if (found.errors.empty() && std::ranges::none_of(found.lacks, is_vague)) {
    return;
  }
  std::vector<std::string> names;
  for (const Input& unit : units) {
    if (const auto remedy = find_remedy(unit, profile.environment);
        remedy && !remedy->needs_version_3) {
      append(names, remedy->names);
    }
  }
  if (names.empty()) {
    return;
  }
  const std::string named =
      "; it compiles with " + base::join(names, " and ") + ", which the device lacks";
  for (Finding& lack : found.lacks) {
    if (is_vague(lack)) {
      lack.message.replace(lack.message.size() - unnamed_lack.size(), unnamed_lack.size(), named);
    }
  }
  if (!found.errors.empty() && units.size() == 1) {
    found.errors[0].message += named;
  }
}

bool covers(const Suppression& comment, const Finding& finding) {
  return comment.file == finding.location.file && finding.name != compile_error &&
         comment.covers(finding.location.line, finding.name);
}

/// Clang has applied the options to its own warnings.
Report report_of(Survey found, const Profile& profile) {
  Report report{{}, std::move(found.kernels), std::move(found.files), std::move(found.remarks)};
  std::vector<Finding>& findings = report.findings;
  found.errors.resize(std::min(found.errors.size(), max_compile_errors));
  append(findings, found.errors);
  append(findings, found.lacks);
  append(findings, found.findings);
  for (KernelUse& use : report.kernels) {
    use.profile = profile.device.name;
    use.limits = profile.device.limits;
    use.limits.work_item_sizes.resize(3);
    check_limits(use, profile, findings);
  }
  for (Finding& finding : findings) {
    finding.severity = find_check(finding.name)->severity;
  }
  std::ranges::copy_if(found.warnings, std::back_inserter(findings), [&](const Finding& warning) {
    // With a function missing, Clang may take another overload and warn of the arguments.
    return std::ranges::none_of(found.lacks, [&](const Finding& lack) {
      return warning.name == "incompatible-pointer-types" &&
             lack.location.file == warning.location.file &&
             lack.location.line == warning.location.line;
    });
  });
  std::erase_if(findings, [&](const Finding& finding) {
    return std::ranges::any_of(
        found.suppressions, [&](const Suppression& comment) { return covers(comment, finding); });
  });
  for (Finding& finding : findings) {
    finding.profiles = {profile.device.name};
  }
  return report;
}

}  // namespace

void settle_severities(Report& report, const SourceOptions& options, Severity for_warnings) {
  for (Finding& finding : report.findings) {
    if (find_check(finding.name) != nullptr) {
      finding.severity =
          chosen_severity(finding.name, finding.severity, options.check_options, for_warnings);
    }
  }
  std::erase_if(report.findings,
                [](const Finding& finding) { return finding.severity == Severity::ignored; });
}

Report check_program(const std::vector<Input>& units, const Profile& profile,
                     FurtherChecks further) {
  Survey found = survey(units, profile, Reading::strict);
  if (found.errors.empty() && units[0].options.shows_warnings()) {
    append(found.findings, further(units, profile));
  }
  if (!found.errors.empty()) {
    found = explain_errors(found, survey(units, profile, Reading::lenient));
    name_what_is_lacking(found, units, profile);
  }
  check_language(units[0], profile, found.findings);
  Report report = report_of(std::move(found), profile);
  const SourceOptions& options = units[0].options;
  settle_severities(report, options,
                    !options.shows_warnings()       ? Severity::ignored
                    : options.warnings_are_errors() ? Severity::error
                                                    : Severity::warning);
  return report;
}

Report find_unreported_errors(const Survey& found, const Profile& profile) {
  Report report = report_of(found, profile);
  std::erase_if(report.findings, [](const Finding& finding) {
    // Another file may define what this one lacks, and linking reports it if none does.
    return finding.severity != Severity::error || finding.name.starts_with("undefined-");
  });
  return report;
}

}  // namespace clpc::compiler::checks
