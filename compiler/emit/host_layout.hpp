// How to declare a struct on the host so that it has the device's layout. Neither way adds a
// member, so braces initialise just the user's fields.
#pragma once

#include <cstdint>
#include <optional>

#include "interface/interface.hpp"

namespace clpc::compiler {

/// The alignment that puts a member at its offset when the one before it ends at `end`, if any
/// does. Offsets count from the record's start.
std::optional<std::uint64_t> member_alignment(const Field& field, std::uint64_t end,
                                              const Type& record);

/// False if aligning members is enough. Otherwise the record must be packed, and have unnamed
/// bit-fields for its gaps.
bool needs_packing(const Type& record);

}  // namespace clpc::compiler
