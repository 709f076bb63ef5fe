// A report as JSON.
#pragma once

#include "compiler/checks/report/findings.hpp"

namespace clpc::compiler::checks {

std::string as_json(const Report& report, const std::vector<std::string>& profiles);
std::string as_sarif(const Report& report, const std::vector<std::string>& profiles);

/// For the way from a child process.
std::string encode(const Report& report);
Report decode(const std::string& bytes);

}  // namespace clpc::compiler::checks
