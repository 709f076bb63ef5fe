// What buffers, images and pipes share. One from outside clpc has no type, so it is checked:
// drivers accept most mistakes and then compute wrongly.
#pragma once

#include <optional>

#include "clpc/image.hpp"

namespace clpc::detail {

/// For a buffer, `write_only` means that the kernel may write, and `read_only` that it reads.
void check_buffer(cl_mem memory, std::optional<Access> access);
void check_pipe(cl_mem memory, std::size_t packet_size);
/// PoCL aborts on a memory object of another context.
void check_context(cl_mem memory, cl_context expected);

/// Makes the next command wait for all earlier ones, as it does anyway in an in-order queue.
void order_after_earlier_commands(cl_command_queue queue);

}  // namespace clpc::detail
