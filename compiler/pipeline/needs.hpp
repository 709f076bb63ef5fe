// What a variant needs of a device, and what a target lacks of that.
#pragma once

#include <optional>

#include "compiler/pipeline/plan.hpp"

namespace clpc::compiler {

/// For `bundle::Variant::needs`. The files compile in the environment.
std::vector<bundle::Setting> find_needs(const std::vector<Input>& files,
                                        const Environment& environment);

struct Shortfall {
  /// "k.cl:2: 'double' needs cl_khr_fp64, which the device lacks". Empty if the files compile, but
  /// have no kernel there.
  std::string error;
  /// As the target really is.
  Environment environment;
};

/// Nothing if the target has all that the files need, or if they have errors of their own.
std::optional<Shortfall> find_shortfall(std::vector<Input> files, const PlannedTarget& planned);

/// The error, or else which of the variant's needs left it with no kernel.
std::string explain(const Shortfall& shortfall, const bundle::Variant& variant);

}  // namespace clpc::compiler
