#include "loading/log.hpp"

#include <cstdio>

#include "system/text.hpp"

namespace clpc::detail {

bool is_logging() {
  const std::string setting = environment("CLPC_LOG");
  return !setting.empty() && setting != "0";
}

void log(MessageParts parts) {
  if (is_logging()) {
    const std::string text = message(parts);
    std::fprintf(stderr, "clpc: %s\n", text.substr(0, text.find('\n')).c_str());
  }
}

}  // namespace clpc::detail
