// Running an application with the layer in front of its driver.
#pragma once

#include "layer/events/events.hpp"
#include "tools/command_line/arguments.hpp"

namespace clpc::tools {

struct LayerRun {
  int status = 0;
  std::vector<layer::Event> events;

  std::vector<layer::Event> of_kind(const std::string& kind) const;
};

/// The layer's own variables must be set already. Warns if it never started.
LayerRun run_under_layer(const Arguments& arguments, std::ostream& log);

}  // namespace clpc::tools
