// An application with a cache of its own may load, in the same run, the binary of a program that it
// has just built. What it launches from that belongs to the recorded program.
#pragma once

#include "layer/hooks/objects.hpp"

namespace clpc::layer {

/// The driver has just written the program's binaries to `places`.
void note_binaries(cl_program program, const KnownProgram& known, const char* const* places);

/// The key of the recorded program that had this binary; empty if none did.
std::string key_of_binary(std::string_view binary);

}  // namespace clpc::layer
