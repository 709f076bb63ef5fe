#include "tools/clpc/planning.hpp"

#include <fmt/core.h>

#include <sstream>

#include "base/failure.hpp"
#include "tools/clpc/variants.hpp"

namespace clpc::tools {

Plan make_plan(const Arguments& arguments, const OutputKind& kind, std::ostream& log) {
  Plan plan;
  plan.with_source = !arguments.no_source;
  plan.one_of_several = arguments.is_one_of_several();
  plan.reports_unused = true;
  plan.variants = parse_variants(arguments.variants);
  plan.vendor_definitions = parse_vendor_macros(arguments.vendor_macros, plan.variants[0]);
  plan.local_sizes = parse_local_sizes(arguments.local_sizes);

  std::vector<std::string> names = arguments.targets;
  if (names.empty() && kind.needs_target) {
    throw base::setup_failure(fmt::format("a .{} file is for one GPU; name it with -t {}",
                                          kind.extension, kind.default_target));
  }
  if (names.empty()) {
    names.emplace_back(kind.default_target);
  }
  for (std::string& name : names) {
    if (kind.extension == "spv" && (name == "spirv" || name == "spirv32")) {
      name += ":1.0";
    }
  }
  std::ostringstream ignored;
  for (const auto& target : find_targets(arguments.target_table, names, arguments.tools)) {
    plan.targets.push_back({target,
                            target->environment(arguments.source.shows_warnings() ? log : ignored),
                            arguments.targets.empty() && !kind.is_bare_image()});
  }
  plan_variants(plan, arguments.variants);
  return plan;
}

}  // namespace clpc::tools
