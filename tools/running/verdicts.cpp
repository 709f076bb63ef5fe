#include "tools/running/verdicts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/failure.hpp"

namespace clpc::tools {
namespace {

void add(Verdict& verdict, const Event& event) {
  const bool is_different = event.kind == EventKind::different;
  if (verdict.remark.empty() || (is_different && verdict.differing == 0)) {
    verdict.remark = event.detail;
  }
  verdict.launches += event.kind != EventKind::not_compared ? 1 : 0;
  verdict.differing += is_different ? 1 : 0;
  verdict.unrepeatable += event.kind == EventKind::unrepeatable ? 1 : 0;
  verdict.source_nanoseconds += event.source_nanoseconds;
  verdict.image_nanoseconds += event.image_nanoseconds;
  verdict.largest_ulp =
      std::max(verdict.largest_ulp, event.kind == EventKind::unrepeatable ? 0 : event.largest_ulp);
}

std::string values_text(const Verdict& verdict) {
  return verdict.differing != 0
             ? fmt::format("DIFFERENT in {}: {}", verdict.differing, verdict.remark)
         : verdict.launches == 0     ? "not compared: " + verdict.remark
         : verdict.unrepeatable != 0 ? "unrepeatable: the source gives two results"
         : verdict.largest_ulp != 0  ? fmt::format("within {} ULP", verdict.largest_ulp)
                                     : "the same";
}

}  // namespace

double Verdict::time_ratio() const {
  return source_nanoseconds == 0
             ? 0
             : static_cast<double>(image_nanoseconds) / static_cast<double>(source_nanoseconds);
}

std::vector<Verdict> verdicts_of(const LayerRun& run) {
  std::map<std::pair<std::string, std::string>, Verdict> by_kernel;
  for (const Event& event : run.events) {
    if (event.kind >= EventKind::same) {
      const std::string& name = event.kernels.at(0);
      add(by_kernel.try_emplace({name, event.key}, Verdict{name, event.key}).first->second, event);
    }
  }
  std::vector<Verdict> verdicts;
  for (const auto& [kernel, verdict] : by_kernel) {
    verdicts.push_back(verdict);
  }
  std::ranges::sort(verdicts, std::greater{}, [](const Verdict& verdict) {
    return std::tuple{verdict.differing != 0, verdict.time_ratio(), verdict.name};
  });
  return verdicts;
}

devices::Json verdicts_json(const std::vector<Verdict>& verdicts) {
  using devices::Json;
  Json kernels = Json::array();
  for (const Verdict& verdict : verdicts) {
    kernels.push_back(
        {{"name", verdict.name},
         {"program", verdict.program},
         {"launches", verdict.launches},
         {"differing", verdict.differing},
         {"unrepeatable", verdict.unrepeatable},
         {"time_ratio", verdict.source_nanoseconds != 0 ? Json(verdict.time_ratio()) : Json()},
         {"source_seconds", static_cast<double>(verdict.source_nanoseconds) / 1e9},
         {"largest_ulp", verdict.largest_ulp},
         {"remark", verdict.remark}});
  }
  return kernels;
}

void print_verdicts(const std::vector<Verdict>& verdicts, std::ostream& out) {
  if (std::ranges::count(verdicts, 0, &Verdict::launches) == std::ssize(verdicts)) {
    base::warn(out, "no launch was compared with the source's");
  }
  std::size_t width = 6;
  for (const Verdict& verdict : verdicts) {
    width = std::max(width, verdict.name.size());
  }
  const auto row = [&](const auto&... cells) {
    out << fmt::format("{1:<{0}}  {2:>8}  {3:>11}  {4:>10}  {5}\n", width, cells...);
  };
  if (!verdicts.empty()) {
    row("kernel", "launches", "from source", "time ratio", "values");
  }
  for (const Verdict& verdict : verdicts) {
    const bool is_timed = verdict.source_nanoseconds != 0;
    row(verdict.name, verdict.launches,
        is_timed ? fmt::format("{:.3f} ms", static_cast<double>(verdict.source_nanoseconds) /
                                                static_cast<double>(verdict.launches) / 1e6)
                 : "",
        is_timed ? fmt::format("{:.2f}", verdict.time_ratio()) : "", values_text(verdict));
  }
}

}  // namespace clpc::tools
