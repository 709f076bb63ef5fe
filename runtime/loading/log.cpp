#include "loading/log.hpp"

#include <cstdio>

#include "system/text.hpp"

namespace clpc::detail {

bool is_logging() {
  const std::string setting = environment("CLPC_LOG");
  return !setting.empty() && setting != "0";
}

void log(const std::string& message) {
  if (is_logging()) {
    std::fprintf(stderr, "clpc: %s\n", message.substr(0, message.find('\n')).c_str());
  }
}

}  // namespace clpc::detail
