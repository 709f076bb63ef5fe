#pragma once

#include <string>

namespace clpc::base {

/// Whether `CLPC_LOG` asks for messages.
bool is_logging();

/// The text's first line on stderr, if it does.
void log(const std::string& text);

}  // namespace clpc::base
