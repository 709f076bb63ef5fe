// Running an application with the layer in front of its driver.
#pragma once

#include <optional>
#include <ostream>
#include <set>

#include "layer/events/events.hpp"
#include "tools/application/run_options.hpp"

namespace clpc::tools {

using layer::Event;
using layer::EventKind;

struct LayerRun {
  int status = 0;
  std::vector<Event> events;

  std::vector<Event> of_kind(EventKind kind) const;
  /// Each once, however many processes met it.
  std::set<std::string> details_of(EventKind kind) const;
};

/// The layer, and the copy of it that has the loader's name.
std::string layer_path();
std::string stand_in_path();

void require_application(const RunOptions& options);

/// Throws unless it is a folder that has recorded programs, or nothing at all.
void require_recording(const std::string& folder);

/// The layer's own variables must be set already, but for the folder to replay, if any. Warns if
/// the layer never started.
LayerRun run_under_layer(const RunOptions& options, std::ostream& log,
                         const std::optional<std::string>& replayed = {});

}  // namespace clpc::tools
