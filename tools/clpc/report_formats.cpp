#include "tools/clpc/report_formats.hpp"

#include <fmt/core.h>

#include <cctype>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "compiler/checks/report/text.hpp"

namespace clpc::devices {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Resources, local_memory, constant_memory, constant_arguments,
                                   argument_size, work_group_size, work_item_sizes)
}  // namespace clpc::devices

namespace clpc::compiler::checks {

using nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Excess, profile, used, limit)

namespace {

/// Comments may be in any 8-bit encoding, and JSON may not.
std::string printed(const json& document) {
  return document.dump(2, ' ', false, json::error_handler_t::replace) + "\n";
}

json placed(const Location& location, json object) {
  object.update({{"file", location.file},
                 {"line", location.line},
                 {"column", location.column},
                 {"source", location.text}});
  return object;
}

/// With the sanitizer's details, if it has them.
json observed(const Finding& finding, json object) {
  for (const sanitizer::Observation& seen : finding.observed) {
    object.update({{"kernel", seen.kernel}, {"count", seen.count}});
    if (!seen.work_item.empty()) {
      object["work_item"] = seen.work_item;
    }
    if (!seen.parameter.empty()) {
      object["parameter"] = seen.parameter;
    }
    if (seen.size != 0) {
      object.update({{"offset", seen.offset}, {"size", seen.size}});
    }
  }
  return object;
}

Check rule_for(const Finding& finding, const std::string& fix) {
  return finding.observed.empty()
             ? Check{finding.name, Severity::warning, "A warning of Clang's.", fix}
             : Check{finding.name, Severity::error, kind_of(finding.observed[0].fault).summary,
                     fix};
}

json kernels_of(const Report& report) {
  json kernels = json::array();
  for (const KernelUse& use : report.kernels) {
    kernels.push_back({{"name", use.kernel},
                       {"file", use.location.file},
                       {"line", use.location.line},
                       {"profile", use.profile},
                       {"variant", use.variant},
                       {"local_arguments", use.local_arguments},
                       {"used", use.used},
                       {"limits", use.limits}});
  }
  return kernels;
}

std::string uri_of(const std::string& file) {
  const std::string path = repository_path(file);
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const unsigned char byte : path) {
    const bool plain = byte < 0x80 && (std::isalnum(byte) != 0 ||
                                       std::string_view{"/-._~"}.find(static_cast<char>(byte)) !=
                                           std::string_view::npos);
    uri += plain ? std::string{static_cast<char>(byte)} : fmt::format("%{:02X}", byte);
  }
  return uri;
}

json sarif_message(const std::string& text) {
  // Braces would be placeholders, and square brackets links.
  std::string escaped;
  for (const char letter : text) {
    escaped += letter == '{' || letter == '}'   ? std::string{letter}
               : letter == '[' || letter == ']' ? "\\"
                                                : "";
    escaped += letter;
  }
  return {{"text", escaped}};
}

json sarif_location(const Location& location) {
  json physical{{"artifactLocation", {{"uri", uri_of(location.file)}}}};
  if (location.line != 0) {
    physical["region"] = {{"startLine", location.line},
                          {"startColumn", character_column(location)}};
    physical["contextRegion"] = {{"startLine", location.line},
                                 {"snippet", {{"text", location.text}}}};
  }
  return {{"physicalLocation", physical}};
}

json sarif_rule(const Check& check) {
  return {{"id", check.name},
          {"shortDescription", {{"text", check.summary}}},
          {"help", {{"text", check.fix}}},
          {"defaultConfiguration", {{"level", name_of(check.severity)}}}};
}

std::string as_json(const Report& report, const std::vector<std::string>& profiles) {
  json findings = json::array();
  for (const Finding& finding : report.findings) {
    json notes = json::array();
    for (const Note& note : finding.notes) {
      notes.push_back(placed(note.location, {{"message", note.message}}));
    }
    findings.push_back(placed(finding.location, {{"name", finding.name},
                                                 {"severity", name_of(finding.severity)},
                                                 {"message", finding.full_message()},
                                                 {"fix", finding.fix()},
                                                 {"profiles", finding.profiles},
                                                 {"variants", finding.variants},
                                                 {"limits", finding.excesses},
                                                 {"notes", notes}}));
    findings.back() = observed(finding, findings.back());
  }
  return printed({{"profiles", profiles},
                  {"errors", report.count(Severity::error)},
                  {"warnings", report.count(Severity::warning)},
                  {"findings", findings},
                  {"not_checked", report.gaps},
                  {"kernels", kernels_of(report)}});
}

std::string as_sarif(const Report& report, const std::vector<std::string>& profiles) {
  json rules = json::array();
  std::map<std::string, std::size_t> indexes;
  const auto index_of = [&](const Check& check) {
    const auto [entry, fresh] = indexes.emplace(check.name, rules.size());
    if (fresh) {
      rules.push_back(sarif_rule(check));
    }
    return entry->second;
  };
  for (const Check& check : all_checks()) {
    index_of(check);
  }
  json results = json::array();
  for (const Finding& finding : report.findings) {
    json related = json::array();
    for (const Note& note : finding.notes) {
      json location = sarif_location(note.location);
      location.update({{"id", related.size()}, {"message", sarif_message(note.message)}});
      related.push_back(location);
    }
    results.push_back({{"ruleId", finding.name},
                       {"ruleIndex", index_of(rule_for(finding, finding.fix()))},
                       {"level", name_of(finding.severity)},
                       {"message", sarif_message(explanation(finding))},
                       {"locations", json::array({sarif_location(finding.location)})},
                       {"relatedLocations", related},
                       {"properties", observed(finding, {{"profiles", finding.profiles},
                                                         {"variants", finding.variants}})}});
  }
  const json run{
      {"tool", {{"driver", {{"name", "clpc"}, {"version", CLPC_VERSION}, {"rules", rules}}}}},
      {"columnKind", "unicodeCodePoints"},
      {"results", results},
      {"properties",
       {{"profiles", profiles}, {"kernels", kernels_of(report)}, {"not_checked", report.gaps}}}};
  return printed({{"$schema",
                   "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                   "sarif-schema-2.1.0.json"},
                  {"version", "2.1.0"},
                  {"runs", json::array({run})}});
}

}  // namespace
}  // namespace clpc::compiler::checks

namespace clpc::tools {

void write_findings(const checks::Report& report, const std::vector<std::string>& profiles,
                    const Arguments& arguments, std::ostream& out, std::ostream& log) {
  const std::string& format = arguments.check.format;
  const std::string& path = arguments.output;
  const bool colour = arguments.source.colour && path.empty();
  const std::string text = format == "json"     ? checks::as_json(report, profiles)
                           : format == "sarif"  ? checks::as_sarif(report, profiles)
                           : format == "github" ? checks::as_annotations(report)
                                                : checks::as_text(report, colour);
  if (path.empty()) {
    (format == "text" ? log : out) << text;
  } else {
    base::write_file(path, text);
  }
}

}  // namespace clpc::tools
