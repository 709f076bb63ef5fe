#include "tools/application/verdicts.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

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
             ? "DIFFERENT in " + std::to_string(verdict.differing) + ": " + verdict.remark
         : verdict.launches == 0     ? "not compared: " + verdict.remark
         : verdict.unrepeatable != 0 ? "unrepeatable: the source gives two results"
         : verdict.largest_ulp != 0  ? "within " + std::to_string(verdict.largest_ulp) + " ULP"
                                     : "the same";
}

std::string with_decimals(int count, double number) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(count) << number;
  return text.str();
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
  const auto row = [&](const std::string& name, const auto& launches, const std::string& time,
                       const std::string& ratio, const std::string& values) {
    out << name << std::string(width - name.size(), ' ') << "  " << std::setw(8) << launches << "  "
        << std::setw(11) << time << "  " << std::setw(10) << ratio << "  " << values << '\n';
  };
  if (!verdicts.empty()) {
    row("kernel", "launches", "from source", "time ratio", "values");
  }
  for (const Verdict& verdict : verdicts) {
    const bool is_timed = verdict.source_nanoseconds != 0;
    row(verdict.name, verdict.launches,
        is_timed ? with_decimals(3, static_cast<double>(verdict.source_nanoseconds) /
                                        static_cast<double>(verdict.launches) / 1e6) +
                       " ms"
                 : "",
        is_timed ? with_decimals(2, verdict.time_ratio()) : "", values_text(verdict));
  }
}

}  // namespace clpc::tools
