#pragma once

#include "compiler/backend/target.hpp"
#include "compiler/targets/spirv/writer/writer.hpp"

namespace clpc::compiler::spirv {

/// The job's program as a valid module of SPIR-V 1.`minor`. Throws `Untranslatable`, with the place
/// in the user's file, for anything that has no rule.
Written translate(const Job& job, unsigned minor, std::ostream& log);

}  // namespace clpc::compiler::spirv
