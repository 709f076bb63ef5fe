// Making the user's names usable in host code.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace clpc::compiler {

/// A keyword of C or C++, or a macro that hosts' headers commonly define.
bool is_reserved_on_host(const std::string& name);

/// `3d-blur` becomes `_3d_blur`, and `new` becomes `new_`.
std::string identifier_for_stem(const std::string& stem);

/// The host names for one scope, in order. A name that is reserved, or among the space-separated
/// `taken`, gets underscores until it is free. Names that need no change keep theirs first.
std::vector<std::string> host_names(const std::vector<std::string>& names,
                                    const std::string& taken = {});

/// The same for any language, which has its keywords in `taken`. Each other character than C's
/// becomes an underscore, and a name that starts with an underscore gets an `x` in front.
std::vector<std::string> binding_names(std::vector<std::string> names, const std::string& taken);

/// Text for a comment of either kind: one line that cannot close the comment or continue it.
std::string comment_text(const std::string& text);

/// Surrounds `code` with pragmas that put aside any host macros of these names.
std::string shielded_from_macros(const std::set<std::string>& names, const std::string& code);

}  // namespace clpc::compiler
