// Format 1 named a program by clpc's own joining of its files. This folder does that again, letter
// for letter, so that such recordings are still served. Nothing in it may change.
#pragma once

#include "recording/recipe.hpp"

namespace clpc::format_1 {

/// What format 1 made of the unit. Reads its files again, so they must be as they were. Nothing if
/// that text could mean something else than they do.
std::optional<recording::Unit> unit_for(const recording::Unit& unit);

}  // namespace clpc::format_1
