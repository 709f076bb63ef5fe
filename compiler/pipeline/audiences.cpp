#include "pipeline/audiences.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "format/vendors.hpp"
#include "interface/compare.hpp"
#include "link/resolution.hpp"
#include "pipeline/target_checks.hpp"
#include "process/failure.hpp"
#include "system/text.hpp"
#include "targets/table.hpp"

namespace clpc::compiler {
namespace {

bool compiles(const std::vector<Input>& inputs, const Environment& environment) {
  std::ostringstream ignored;
  return std::ranges::all_of(inputs, [&](const Input& input) {
    return parse(input, environment, Depth::errors_only, ignored).valid;
  });
}

/// Code for NVIDIA often has PTX in `asm` statements. No SPIR-V is made of it, so it can be read
/// as that vendor's compiler would.
Plan in_dialect_of(const std::string& vendor, Plan plan) {
  for (PlannedTarget& each : plan.targets) {
    if (vendor == "nvidia" && each.target->vendor().empty()) {
      Environment& environment = each.environment;
      environment.triple =
          environment.address_bits == 32 ? "nvptx-nvidia-nvcl" : "nvptx64-nvidia-nvcl";
      environment.clang_options.emplace_back("-fgnu-keywords");
    }
  }
  return plan;
}

Audience audience_of(const std::string& vendor, const std::vector<Input>& inputs,
                     const Plan& plan) {
  Audience audience{
      vendor, {{format::condition::vendor, vendor}}, in_dialect_of(vendor, plan), {}, {}};
  for (const Input& input : inputs) {
    audience.inputs.push_back(with_definitions(input, plan.vendor_definitions.at(vendor)));
  }
  const auto is_own = [&](const PlannedTarget& each) { return each.target->vendor() == vendor; };
  const bool has_own = std::ranges::any_of(plan.targets, is_own);
  // A vendor's code may use built-ins that only its own target knows.
  std::erase_if(audience.plan.targets, [&](const PlannedTarget& each) {
    return !is_own(each) && (!each.target->vendor().empty() ||
                             (has_own && !compiles(audience.inputs, each.environment)));
  });
  return audience;
}

Audience everyone_else(const std::vector<Input>& inputs, const Plan& plan) {
  Audience audience{"", {}, plan, inputs, {}};
  std::vector<std::string> vendors;
  for (const auto& [vendor, definitions] : plan.vendor_definitions) {
    vendors.push_back(vendor);
  }
  if (!vendors.empty()) {
    audience.conditions = {{format::condition::other_vendor, detail::join(vendors, " ")}};
  }
  std::erase_if(audience.plan.targets, [&](const PlannedTarget& each) {
    return plan.vendor_definitions.contains(each.target->vendor());
  });
  return audience;
}

/// Devices that no target is for still get the source, which must be read as something.
Plan plan_for_reading(const Audience& audience, std::ostream& log) {
  return audience.plan.targets.empty()
             ? in_dialect_of(audience.vendor, with_spirv(audience.plan, log))
             : audience.plan;
}

/// Warnings that no definition changes would come once for each audience.
void analyse_file(Audience& audience, const Input& input, std::set<std::string>& shown,
                  std::ostream& log) {
  std::ostringstream messages;
  try {
    audience.analyses.push_back(analyse(input, plan_for_reading(audience, log), messages));
    check_for_targets(input, audience.plan, messages);
  } catch (const process::Failure&) {
    log << messages.str();
    if (!audience.vendor.empty()) {
      log << "clpc: note: with the definitions for " << audience.name() << '\n';
    }
    throw;
  }
  if (shown.insert(messages.str()).second) {
    log << messages.str();
  }
}

}  // namespace

std::vector<Audience> analyse_for_audiences(const std::vector<Input>& inputs, const Plan& plan,
                                            std::ostream& log) {
  std::vector<Audience> audiences{everyone_else(inputs, plan)};
  for (const auto& [vendor, definitions] : plan.vendor_definitions) {
    audiences.push_back(audience_of(vendor, inputs, plan));
  }
  std::set<std::string> shown;
  for (Audience& audience : audiences) {
    for (const Input& input : audience.inputs) {
      analyse_file(audience, input, shown, log);
    }
  }
  return audiences;
}

std::vector<Interface> file_interfaces(const std::vector<Audience>& audiences, std::ostream& log) {
  std::vector<Interface> interfaces;
  for (std::size_t file = 0; file < audiences[0].analyses.size(); ++file) {
    Interface& interface = interfaces.emplace_back(audiences[0].analyses[file].interface);
    for (std::size_t later = 1; later < audiences.size(); ++later) {
      const Interface& other = audiences[later].analyses[file].interface;
      for (std::size_t earlier = 0; earlier < later; ++earlier) {
        require_same_signatures(audiences[earlier].analyses[file].interface,
                                audiences[earlier].name(), other, audiences[later].name(), log);
      }
      absorb(interface, other);
    }
  }
  return interfaces;
}

Interface program_interface(const std::vector<Input>& inputs, const std::vector<Interface>& files,
                            std::ostream& log) {
  Interface interface;
  std::map<std::string, std::size_t> homes;
  std::set<std::string> aliases;
  for (std::size_t file = 0; file < files.size(); ++file) {
    for (const Signature& kernel : files[file].kernels) {
      if (const auto [home, fresh] = homes.emplace(kernel.name, file); !fresh) {
        report_clash(fmt::format("the kernel '{}' is defined twice, by '{}' and by '{}'",
                                 kernel.name, inputs[home->second].path, inputs[file].path),
                     interface.find(kernel.name)->location, kernel.location, log);
      }
      interface.kernels.push_back(kernel);
    }
    for (const Alias& alias : files[file].aliases) {
      if (aliases.insert(alias.name + " " + alias.type->digest).second) {
        interface.aliases.push_back(alias);
      }
    }
  }
  if (interface.kernels.empty()) {
    throw process::kernel_failure(
        inputs.size() > 1
            ? "the files have no kernel: no function in them is defined with 'kernel'"
            : fmt::format("'{}' has no kernel: no function in it is defined with 'kernel'",
                          inputs[0].path));
  }
  return interface;
}

Plan with_spirv(Plan plan, std::ostream& log) {
  for (const auto& target : find_targets({"spirv"}, {})) {
    plan.targets.push_back({target, target->environment(log)});
  }
  return plan;
}

}  // namespace clpc::compiler
