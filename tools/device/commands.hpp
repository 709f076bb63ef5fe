// clpc-device's commands. Results go to `out`, and warnings and drivers' logs to `log`.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "bundle/contents.hpp"

namespace clpc::device_tool {

class Survey;

struct Arguments {
  std::vector<std::string> bundles;
  std::vector<std::string> definitions;
  std::string output;
  std::string output_folder;
  std::string selector;
  std::string ptxas;
  std::string error_file;
  unsigned timeout_seconds = 600;
  unsigned jobs = 1;
  /// The latest that may be written.
  bundle::Format format = bundle::Format::latest;
  bool in_place = false;
  bool all_variants = false;
  bool json = false;
  bool packed = false;
  bool verbose = false;
  bool no_warnings = false;
  bool quiet_start = false;
};

Survey survey_machine(const Arguments& arguments, std::ostream& log);

void list(const Arguments& arguments, std::ostream& out, std::ostream& log);
void add(const Arguments& arguments, std::ostream& log);
void add_to_recordings(const Arguments& arguments, std::ostream& log);
void load(const Arguments& arguments, std::ostream& out);

}  // namespace clpc::device_tool
