#pragma once

#include <string>

namespace clpc::detail {

/// One line on stderr, if `CLPC_LOG` asks for it.
void log(const std::string& message);

}  // namespace clpc::detail
