// What the layer was started with. Nothing of the layer's is ever destroyed, since programs call
// OpenCL from their own exit handlers.
#pragma once

#include "runtime/opencl/api.hpp"

// After api.hpp, which sets the OpenCL version.
#include <CL/cl_icd.h>

#include "devices/description.hpp"
#include "layer/events/events.hpp"
#include "sanitizer/messages.hpp"

namespace clpc::layer {

/// The layer below, or the loader.
inline cl_icd_dispatch next{};

/// The one text that the arguments of `clCreateProgramWithSource` stand for.
std::string joined_source(cl_uint count, const char** texts, const size_t* sizes);

struct Settings {
  /// Folders are absolute, since a program may change its working folder.
  std::string record;
  std::optional<unsigned> umask;
  /// It may have no folder, and then only the cache serves.
  bool replays = false;
  std::vector<std::string> folders;
  bool is_strict = false;
  std::string events;
  /// The device that the application is to see.
  std::optional<devices::Description> pose;
  /// In units in the last place. Nothing unless launches are to be verified.
  std::optional<std::uint64_t> tolerance;
  bool sanitizes = false;
  sanitizer::Settings sanitizer;
};

const Settings& settings();

/// To `clpc`, and to the log.
void report(const Event& event);

}  // namespace clpc::layer
