#pragma once

#include "objects/message.hpp"

namespace clpc::detail {

/// Whether `CLPC_LOG` asks for messages.
bool is_logging();

/// One line on stderr, if it does.
void log(MessageParts parts);
inline void log(const std::string& line) {
  log(MessageParts{line});
}

}  // namespace clpc::detail
