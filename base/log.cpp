#include "base/log.hpp"

#include <cstdio>

#include "base/this_process.hpp"

namespace clpc::base {

bool is_logging() {
  const std::string setting = environment("CLPC_LOG");
  return !setting.empty() && setting != "0";
}

void log(const std::string& text) {
  if (is_logging()) {
    std::fprintf(stderr, "clpc: %s\n", text.substr(0, text.find('\n')).c_str());
  }
}

}  // namespace clpc::base
