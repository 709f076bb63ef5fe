#pragma once

#include "bundle/source/flatten.hpp"
#include "compiler/frontend/frontend.hpp"

namespace clpc::compiler {

using bundle::directive_string;
using bundle::FlatSource;

/// The input's source image. `observed` is what the preprocessor did in all parses of it.
FlatSource flatten(const Input& input, const Preprocessing& observed);

}  // namespace clpc::compiler
