// Deciding who takes a build or a link: the layer, the driver or nobody.
#pragma once

#include "layer/hooks/steps.hpp"

namespace clpc::layer {

struct Request {
  cl_context context;
  DeviceList devices;
  std::string options;
  /// Throws if the program cannot be recorded.
  std::function<Recipe()> capture;
  std::function<std::optional<Recipe>(const Recipe&)> in_format_1;
  /// What earlier builds for the program's other devices were served.
  std::vector<Served::Part> kept = {};
  /// Why it cannot be served, whatever is stored; empty if it may be.
  std::string obstacle = {};
};

struct Decision {
  /// Null if the driver is to build it.
  std::shared_ptr<const Served> served;
  /// Then these want the outcome.
  std::vector<DriverBuild> builds = {};
};

/// Reports a hit or a miss.
Decision decide(const Request& request);

/// Null unless some stored program shows that the unit compiles on all of its devices. Fills in
/// `in_format_1` if that is how it was found.
std::shared_ptr<const Served> serve_object(Compiled& compiled, const std::string& options);

/// From now on, every build is a miss for this reason.
void stop_serving(const std::string& reason);

/// Whether a miss on this device is to go into the machine's cache.
bool uses_cache(cl_device_id device);

/// The device as the application sees it.
std::string name_of(cl_device_id device);

}  // namespace clpc::layer
