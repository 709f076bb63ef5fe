// The command line's `--variant` and `--vendor-define`.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "frontend/frontend.hpp"

namespace clpc::compiler {

inline constexpr std::size_t max_variants = 1024;

using Definitions = std::vector<format::Setting>;
using VendorDefinitions = std::map<std::string, Definitions>;

/// The product of options like `T=float,double` and `W:H=8:8,16:4`, with the last one changing
/// fastest. No option gives one variant with no definitions. Throws on a malformed one.
std::vector<Definitions> parse_variants(const std::vector<std::string>& options);

/// From options like `nvidia:NAME[=VALUE]`. Throws on a malformed one, and on a name that
/// `variant` has.
VendorDefinitions parse_vendor_macros(const std::vector<std::string>& options,
                                      const Definitions& variant = {});

/// The input with these definitions after its own.
Input with_definitions(Input input, const Definitions& definitions);

/// "T=float TILE=8"
std::string definitions_text(const Definitions& definitions);

}  // namespace clpc::compiler
