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
  /// Those of the plan's variants that it builds. Empty for all.
  std::vector<Definitions> variants = {};
  /// On its devices, the first of those takes the place of the plan's default.
  bool has_own_default = false;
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
  /// Whether a `--local-size` or a definition may be meant for another file.
  bool one_of_several = false;
  /// The options are a user's, who wants to hear of a definition that nothing uses.
  bool reports_unused = false;

  const std::vector<Definitions>& variants_of(const PlannedTarget& planned) const {
    return planned.variants.empty() ? variants : planned.variants;
  }
  Definitions vendor_definitions_of(const PlannedTarget& planned) const {
    const auto found = vendor_definitions.find(planned.target->vendor());
    return found != vendor_definitions.end() ? found->second : Definitions{};
  }
};

}  // namespace clpc::compiler
