#include "loading/log.hpp"

#include <cstdio>

#include "system/text.hpp"

namespace clpc::detail {

void log(const std::string& message) {
  const std::string setting = environment("CLPC_LOG");
  if (!setting.empty() && setting != "0") {
    std::fprintf(stderr, "clpc: %s\n", message.substr(0, message.find('\n')).c_str());
  }
}

}  // namespace clpc::detail
