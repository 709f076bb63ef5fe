#pragma once

#include <string>

namespace clpc::detail {

/// Whether `CLPC_LOG` asks for messages.
bool is_logging();

/// One line on stderr, if it does.
void log(const std::string& message);

}  // namespace clpc::detail
