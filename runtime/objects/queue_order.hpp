#pragma once

#include "clpc/queue.hpp"

namespace clpc::detail {

/// Makes the next command wait for all earlier ones, as it does anyway in an in-order queue.
void order_after_earlier_commands(cl_command_queue queue);

}  // namespace clpc::detail
