#include "compiler/pipeline/interfaces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "base/failure.hpp"
#include "compiler/checks/surveyor.hpp"
#include "compiler/frontend/branches.hpp"
#include "compiler/link/resolution.hpp"
#include "compiler/pipeline/target_checks.hpp"
#include "interface/compare.hpp"

namespace clpc::compiler {
namespace {

/// Warnings that no definition changes would come once for each group.
void analyse_file(AnalysedGroup& group, const Input& input, std::set<std::string>& shown,
                  std::ostream& log) {
  std::ostringstream messages;
  try {
    checks::SharedSurvey survey;
    group.analyses.push_back(analyse(input, group.plan_for_reading(log), survey, messages));
    check_for_targets(input, group.plan, group.analyses.back(), survey.found, messages);
  } catch (const base::Failure&) {
    log << messages.str();
    if (!group.vendor.empty()) {
      log << "clpc: note: with the definitions for " << group.name() << '\n';
    }
    throw;
  }
  if (shown.insert(messages.str()).second) {
    log << messages.str();
  }
}

std::vector<bundle::Setting> conditions_for(const AnalysedGroup& group, std::size_t target) {
  std::vector<bundle::Setting> all;
  for (std::size_t file = 0; file < group.files.size(); ++file) {
    for (bundle::Setting& condition :
         macro_conditions(group.files[file], group.plan.targets[target].environment,
                          group.analyses[file].macro_uses[target])) {
      if (std::ranges::count(all, condition) == 0) {
        all.push_back(std::move(condition));
      }
    }
  }
  return all;
}

std::vector<Interface> file_interfaces(const std::vector<AnalysedGroup>& groups,
                                       std::ostream& log) {
  std::vector<Interface> interfaces;
  for (std::size_t file = 0; file < groups[0].analyses.size(); ++file) {
    Interface& interface = interfaces.emplace_back(groups[0].analyses[file].interface);
    for (std::size_t later = 1; later < groups.size(); ++later) {
      const Interface& other = groups[later].analyses[file].interface;
      for (std::size_t earlier = 0; earlier < later; ++earlier) {
        require_same_signatures(groups[earlier].analyses[file].interface, groups[earlier].name(),
                                other, groups[later].name(), log);
      }
      absorb(interface, other);
    }
  }
  return interfaces;
}

Interface program_interface(const std::vector<Input>& files, const std::vector<Interface>& parts,
                            std::ostream& log) {
  Interface interface;
  std::map<std::string, std::size_t> homes;
  std::set<std::string> aliases;
  for (std::size_t file = 0; file < parts.size(); ++file) {
    for (const Signature& kernel : parts[file].kernels) {
      if (const auto [home, fresh] = homes.emplace(kernel.name, file); !fresh) {
        report_clash(fmt::format("the kernel '{}' is defined twice, by '{}' and by '{}'",
                                 kernel.name, files[home->second].path, files[file].path),
                     interface.find(kernel.name)->location, kernel.location, log);
      }
      interface.kernels.push_back(kernel);
    }
    for (const Alias& alias : parts[file].aliases) {
      if (aliases.insert(alias.name + " " + alias.type->digest).second) {
        interface.aliases.push_back(alias);
      }
    }
  }
  if (interface.kernels.empty()) {
    throw base::kernel_failure(
        files.size() > 1
            ? "the files have no kernel: no function in them is defined with 'kernel'"
            : fmt::format("'{}' has no kernel: no function in it is defined with 'kernel'",
                          files[0].path));
  }
  return interface;
}

}  // namespace

AnalysedProgram analyse_program(const std::vector<DeviceGroup>& groups, std::ostream& log) {
  AnalysedProgram program;
  std::set<std::string> shown;
  for (const DeviceGroup& each : groups) {
    AnalysedGroup& group = program.groups.emplace_back(each);
    for (const Input& file : group.files) {
      analyse_file(group, file, shown, log);
    }
    group.macro_conditions.resize(group.plan.targets.size());
    for (std::size_t i = 0; i < group.plan.targets.size(); ++i) {
      if (!group.plan.targets[i].target->builds_from_images()) {
        group.macro_conditions[i] = conditions_for(group, i);
      }
    }
  }
  program.file_interfaces = file_interfaces(program.groups, log);
  program.interface = program_interface(groups[0].files, program.file_interfaces, log);
  return program;
}

}  // namespace clpc::compiler
