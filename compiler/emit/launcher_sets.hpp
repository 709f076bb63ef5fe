// A program's variants, grouped by the launchers that serve them.
#pragma once

#include <algorithm>

#include "interface/interface.hpp"

namespace clpc::compiler {

struct LauncherSet {
  /// "T_float". Empty if one set serves all variants.
  std::string scope;
  /// "T=float", for comments.
  std::string definitions;
  /// "float".
  std::vector<std::string> values;
  Interface interface;
  /// What the runtime chooses a variant by; see `detail::choose_variant`.
  std::string selector;

  std::vector<std::string> kernel_names() const {
    std::vector<std::string> names;
    std::ranges::transform(interface.kernels, std::back_inserter(names), &Signature::name);
    return names;
  }
};

/// A set for each combination of the definitions that change signatures. The first has the default
/// variant.
std::vector<LauncherSet> launcher_sets(const bundle::Contents& contents,
                                       const std::vector<bundle::Setting>& comments);

/// Their scopes, with a space before each.
std::string scopes_of(const std::vector<LauncherSet>& sets);

}  // namespace clpc::compiler
