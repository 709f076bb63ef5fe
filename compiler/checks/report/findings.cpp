#include "compiler/checks/report/findings.hpp"

#include <algorithm>
#include <tuple>

#include "base/text.hpp"

namespace clpc::compiler::checks {
namespace {

void add_new(std::vector<std::string>& all, const std::vector<std::string>& more) {
  for (const std::string& each : more) {
    if (std::ranges::find(all, each) == all.end()) {
      all.push_back(each);
    }
  }
}

void join_findings(Finding& kept, const Finding& other) {
  kept.severity = std::max(kept.severity, other.severity);
  add_new(kept.profiles, other.profiles);
  add_new(kept.variants, other.variants);
  for (const Excess& excess : other.excesses) {
    const auto same = std::ranges::find(kept.excesses, excess.profile, &Excess::profile);
    if (same == kept.excesses.end()) {
      kept.excesses.push_back(excess);
    } else {
      same->used = std::max(same->used, excess.used);
    }
  }
}

}  // namespace

std::string Finding::full_message() const {
  if (excesses.empty()) {
    return message;
  }
  const std::uint64_t most = std::ranges::max(excesses, {}, &Excess::used).used;
  std::vector<std::string> limits;
  for (const Excess& excess : excesses) {
    limits.push_back(
        std::to_string(excess.limit) + " on " + excess.profile +
        (excess.used == most ? "" : " (where it is " + std::to_string(excess.used) + ")"));
  }
  std::string text = message;
  text.replace(text.find("{}"), 2, std::to_string(most));
  return text + "; the limit is " + base::join(limits, ", ");
}

std::string Finding::fix() const {
  if (!observed.empty()) {
    return kind_of(observed[0].fault).fix;
  }
  const Check* check = find_check(name);
  return check != nullptr
             ? std::string{check->fix}
             : "change the code, or if it is meant, add '// clpc: ignore " + name + "'";
}

void Report::absorb(Report other) {
  using Key = std::tuple<Location, std::string, std::string>;
  std::map<Key, std::size_t> known;
  for (std::size_t i = 0; i < findings.size(); ++i) {
    known.emplace(Key{findings[i].location, findings[i].name, findings[i].message}, i);
  }
  for (Finding& finding : other.findings) {
    const auto [entry, fresh] =
        known.emplace(Key{finding.location, finding.name, finding.message}, findings.size());
    if (fresh) {
      findings.push_back(std::move(finding));
    } else {
      join_findings(findings[entry->second], finding);
    }
  }
  std::ranges::move(other.kernels, std::back_inserter(kernels));
  add_new(files, other.files);
  add_new(remarks, other.remarks);
}

void Report::sort() {
  std::map<std::string, std::size_t> rank;
  for (const std::string& file : files) {
    rank.emplace(file, rank.size() + 1);
  }
  const auto place = [&](const auto& each) {
    return std::tuple{rank[each.location.file], each.location.line, each.location.column};
  };
  std::ranges::stable_sort(findings, {}, place);
  std::ranges::stable_sort(kernels, {}, place);
}

std::size_t Report::count(Severity severity) const {
  return static_cast<std::size_t>(std::ranges::count(findings, severity, &Finding::severity));
}

}  // namespace clpc::compiler::checks
