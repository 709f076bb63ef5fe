// clpc-device's commands. Results go to `out`, and warnings and drivers' logs to `log`.
#pragma once

#include <ostream>
#include <string>

namespace clpc::tool {

struct Arguments {
  std::string bundle;
  std::string output;
  std::string selector;
  std::string ptxas;
  unsigned timeout_seconds = 600;
  bool json = false;
  bool verbose = false;
  bool no_warnings = false;
  bool quiet_start = false;
};

void list(const Arguments& arguments, std::ostream& out, std::ostream& log);
void add(const Arguments& arguments, std::ostream& log);
void load(const Arguments& arguments, std::ostream& out);

}  // namespace clpc::tool
