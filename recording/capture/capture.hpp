// Taking down what an application gives a driver.
#pragma once

#include "recording/recipe.hpp"

namespace clpc::recording {

/// `given` has only what the application passed: its text, options, constants and headers. This
/// reads the files that it can include. Throws, with the reason, if a driver could make something
/// else of the result on another day or in another place.
Unit capture(Unit given);

/// Whether its files, and the paths at which it has none, are still as they were.
bool is_unchanged(const Unit& captured);

/// Throws on those that `capture` would throw on.
std::string capture_link_options(const std::string& options);

}  // namespace clpc::recording
