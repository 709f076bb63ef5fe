// ocloc and the driver disagree on some extensions: for tgllp, ocloc 22.43 defines
// `cl_khr_subgroups` and not `cl_intel_subgroup_local_block_io`, and the driver does the opposite.
#pragma once

#include <string>
#include <vector>

#include "bundle/contents.hpp"

namespace clpc::compiler::intel {

/// The extensions whose macros the source may test, in any branch.
std::vector<std::string> extensions_named_in(const std::string& source);

/// A program whose SPIR-V shows which of them its compiler defines.
std::string extension_probe(const std::vector<std::string>& extensions);

/// The conditions under which a device agrees with the compiler that made `probe_spirv`.
std::vector<bundle::Setting> extension_conditions(const std::vector<std::string>& extensions,
                                                  const std::string& probe_spirv);

}  // namespace clpc::compiler::intel
