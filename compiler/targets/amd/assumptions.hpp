// The macros that AMD's drivers give different values for one and the same processor.
#pragma once

#include "compiler/backend/target.hpp"

namespace clpc::compiler::amd {

/// The conditions under which a driver has the values of those macros that the program's code
/// depends on. Warns if hardly any will.
std::vector<bundle::Setting> varying_macro_conditions(const Job& job, const std::string& target_id,
                                                      bool has_own_wave_size, std::ostream& log);

}  // namespace clpc::compiler::amd
