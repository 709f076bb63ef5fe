#include "pipeline/target_checks.hpp"

namespace clpc::compiler {

void check_for_targets(const Input& /*input*/, const Plan& /*plan*/, std::ostream& /*log*/) {}

}  // namespace clpc::compiler
