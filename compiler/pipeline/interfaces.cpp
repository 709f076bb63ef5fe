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

/// Warnings that no definition changes would come once for each audience.
void analyse_file(AnalysedAudience& audience, const Input& input, std::set<std::string>& shown,
                  std::ostream& log) {
  std::ostringstream messages;
  try {
    checks::SharedSurvey survey;
    audience.analyses.push_back(analyse(input, audience.plan_for_reading(log), survey, messages));
    check_for_targets(input, audience.plan, audience.analyses.back(), survey.found, messages);
  } catch (const base::Failure&) {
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

std::vector<bundle::Setting> conditions_for(const AnalysedAudience& audience, std::size_t target) {
  std::vector<bundle::Setting> all;
  for (std::size_t file = 0; file < audience.files.size(); ++file) {
    for (bundle::Setting& condition :
         macro_conditions(audience.files[file], audience.plan.targets[target].environment,
                          audience.analyses[file].macro_uses[target])) {
      if (std::ranges::count(all, condition) == 0) {
        all.push_back(std::move(condition));
      }
    }
  }
  return all;
}

std::vector<Interface> file_interfaces(const std::vector<AnalysedAudience>& audiences,
                                       std::ostream& log) {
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

AnalysedProgram analyse_program(const std::vector<Audience>& audiences, std::ostream& log) {
  AnalysedProgram program;
  std::set<std::string> shown;
  for (const Audience& each : audiences) {
    AnalysedAudience& audience = program.audiences.emplace_back(each);
    for (const Input& file : audience.files) {
      analyse_file(audience, file, shown, log);
    }
    audience.macro_conditions.resize(audience.plan.targets.size());
    for (std::size_t i = 0; i < audience.plan.targets.size(); ++i) {
      if (!audience.plan.targets[i].target->builds_from_images()) {
        audience.macro_conditions[i] = conditions_for(audience, i);
      }
    }
  }
  program.file_interfaces = file_interfaces(program.audiences, log);
  program.interface = program_interface(audiences[0].files, program.file_interfaces, log);
  return program;
}

}  // namespace clpc::compiler
