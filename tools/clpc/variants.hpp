// The command line's `--variant`, `--vendor-define` and `--local-size`.
#pragma once

#include <string>
#include <vector>

#include "compiler/pipeline/plan.hpp"

namespace clpc::tools {

inline constexpr std::size_t max_variants = 1024;

using compiler::Definitions;
using compiler::VendorDefinitions;

/// The product of options like `T=float,double` and `W:H=8:8,16:4`, with the last one changing
/// fastest. One like `nvidia@T=half` takes the other's place if `target` is or starts with that
/// name. No option gives one variant with no definitions. Throws on a malformed one.
std::vector<Definitions> parse_variants(const std::vector<std::string>& options,
                                        const std::string& target = "");

/// The names before an `@`.
std::vector<std::string> targets_with_own_values(const std::vector<std::string>& options);

/// Gives the plan its variants, and each of its GPU targets those that it builds.
void plan_variants(compiler::Plan& plan, const std::vector<std::string>& options);

/// From options like `nvidia:NAME[=VALUE]`. Throws on a malformed one, and on a name that
/// `variant` has.
VendorDefinitions parse_vendor_macros(const std::vector<std::string>& options,
                                      const Definitions& variant = {});

/// From options like `blur=16x16`. Throws on a malformed one.
std::vector<compiler::LocalSize> parse_local_sizes(const std::vector<std::string>& options);

}  // namespace clpc::tools
