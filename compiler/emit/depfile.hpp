#pragma once

#include <string>
#include <vector>

namespace clpc::compiler {

/// A rule that Make and Ninja both read. `phony` adds an empty rule for each dependency but the
/// first, as `-MP` does. Throws on a path that no escape can carry.
std::string depfile(const std::vector<std::string>& escaped_targets,
                    const std::vector<std::string>& dependencies, bool phony);

std::string escaped_for_make(const std::string& path);

}  // namespace clpc::compiler
