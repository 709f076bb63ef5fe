// The last stage: what the targets make of each group's text.
#pragma once

#include "compiler/pipeline/linking.hpp"

namespace clpc::compiler {

/// Gives the variant its images, the source among them. False if it had to go on without some.
bool add_images(bundle::Variant& variant, const std::string& name,
                const std::vector<LinkedGroup>& groups, std::ostream& log);

}  // namespace clpc::compiler
