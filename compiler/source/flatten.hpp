#pragma once

#include "compiler/options/input.hpp"
#include "source/flatten.hpp"
#include "source/image_text.hpp"

namespace clpc::compiler {

using source::directive_string;
using source::FlatSource;

/// The input as one text, which nothing has confirmed yet.
FlatSource flatten(const Input& input, const source::Hints& hints);

}  // namespace clpc::compiler
