// What `--verify` found, for each kernel.
#pragma once

#include "devices/json/device_json.hpp"
#include "tools/application/under_layer.hpp"

namespace clpc::tools {

struct Verdict {
  std::string name;
  std::string program;
  /// Those that were compared.
  std::uint64_t launches = 0;
  std::uint64_t differing = 0;
  std::uint64_t unrepeatable = 0;
  std::uint64_t source_nanoseconds = 0;
  std::uint64_t image_nanoseconds = 0;
  std::uint64_t largest_ulp = 0;
  /// The first difference, or else why a launch was not compared.
  std::string remark = {};

  /// The image's time over the source's. Zero if nothing was timed.
  double time_ratio() const;
};

/// The worst first.
std::vector<Verdict> verdicts_of(const LayerRun& run);

devices::Json verdicts_json(const std::vector<Verdict>& verdicts);
void print_verdicts(const std::vector<Verdict>& verdicts, std::ostream& out);

}  // namespace clpc::tools
