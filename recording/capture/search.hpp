// Finding every file that any driver could reach from a program's text.
//
// It follows every branch, lets each macro have any of its definitions, and looks for each name in
// every folder. So it needs to know neither a driver's macros nor the order in which it searches.
#pragma once

#include "recording/capture/options.hpp"
#include "recording/capture/vocabulary.hpp"
#include "recording/recipe.hpp"
#include "source/snapshot.hpp"

namespace clpc::recording {

/// Fills in the unit's `files`, `absent` and `same_folders`, given the rest. Adds every text to the
/// vocabulary. Gives the macros that can name a file. Throws if a name cannot be known.
std::set<std::string> find_files(Unit& unit, const std::vector<NamedFolder>& folders,
                                 source::Snapshot& disk, Vocabulary& vocabulary);

}  // namespace clpc::recording
