#pragma once

#include "compiler/frontend/frontend.hpp"
#include "source/flatten.hpp"

namespace clpc::compiler {

using source::directive_string;
using source::FlatSource;

/// The input's source image. `observed` is what the preprocessor did in all parses of it.
FlatSource flatten(const Input& input, const Preprocessing& observed);

}  // namespace clpc::compiler
