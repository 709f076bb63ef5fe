#pragma once

#include "compiler/checks/report/findings.hpp"
#include "tools/command_line/arguments.hpp"

namespace clpc::tools {

/// In the format of `--format`, to the file of `-o`. Without one, text goes to `log`, like a
/// compiler's, and the other formats to `out`.
void write_findings(const checks::Report& report, const std::vector<std::string>& profiles,
                    const Arguments& arguments, std::ostream& out, std::ostream& log);

}  // namespace clpc::tools
