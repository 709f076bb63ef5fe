// Checks on memory objects that came from outside clpc, and so have no type. Drivers accept most of
// these mistakes and then compute wrongly.
#pragma once

#include "clpc/image.hpp"

namespace clpc::detail {

/// For a buffer, `write_only` means that the kernel may write, and `read_only` that it reads.
void check_buffer(cl_mem memory, Access access);
void check_pipe(cl_mem memory, std::size_t packet_size);

}  // namespace clpc::detail
