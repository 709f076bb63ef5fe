#pragma once

#include "recording/recipe.hpp"

namespace clpc::recording {

/// A unit that needs no file, for a driver that must compile in the application's process after the
/// files have changed. Nothing that is made of it is ever stored.
Unit joined(const Unit& unit);

}  // namespace clpc::recording
