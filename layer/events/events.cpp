#include "layer/events/events.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace clpc::layer {

std::string write_event(const Event& event) {
  return nlohmann::json::array({event.kind, event.key, event.detail})
             .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) +
         "\n";
}

std::vector<Event> read_events(const std::string& lines) {
  std::vector<Event> events;
  for (const std::string& line : base::split(lines, "\n")) {
    if (const auto parts = nlohmann::json::parse(line, nullptr, false); parts.size() == 3) {
      events.push_back({parts[0], parts[1], parts[2]});
    }
  }
  return events;
}

}  // namespace clpc::layer
