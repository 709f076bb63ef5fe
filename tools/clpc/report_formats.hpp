// A report as JSON.
#pragma once

#include "compiler/checks/report/findings.hpp"

namespace clpc::compiler::checks {

std::string as_json(const Report& report, const std::vector<std::string>& profiles);
std::string as_sarif(const Report& report, const std::vector<std::string>& profiles);

}  // namespace clpc::compiler::checks
