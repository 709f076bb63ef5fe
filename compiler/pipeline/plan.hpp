// What to build, whichever the file.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "bundle/definitions.hpp"
#include "compiler/backend/target.hpp"

namespace clpc::compiler {

using bundle::Definitions;
using VendorDefinitions = std::map<std::string, Definitions>;

struct PlannedTarget {
  std::shared_ptr<const Target> target;
  Environment environment;
  /// Nobody asked for it, so its failure is only a warning.
  bool is_default = false;
};

struct LocalSize {
  std::string kernel;
  bundle::WorkSize size{};
};

struct Plan {
  /// Never empty. The first decides the interface.
  std::vector<PlannedTarget> targets;
  bool with_source = true;
  /// Never empty. The first is the default.
  std::vector<Definitions> variants{Definitions{}};
  VendorDefinitions vendor_definitions;
  std::vector<LocalSize> local_sizes;
  /// Whether a `--local-size` may name a kernel of another file.
  bool one_of_several = false;
};

}  // namespace clpc::compiler
