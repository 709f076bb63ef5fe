#pragma once

#include <string>
#include <vector>

namespace clpc::compiler {

/// A rule that Make and Ninja both read. The dependencies from `first_phony` on get an empty rule,
/// as with `-MP`, so that they may go away. Throws on a path that no escape can carry.
std::string depfile(const std::vector<std::string>& escaped_targets,
                    const std::vector<std::string>& dependencies, std::size_t first_phony);

std::string escaped_for_make(const std::string& path);

}  // namespace clpc::compiler
