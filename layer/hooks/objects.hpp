// What the layer knows of the application's programs and kernels.
//
// A program's handle is always the driver's own. Where a build is served, that program stays
// unbuilt, and its kernels come from a *twin* that is made of the machine code.
#pragma once

#include <memory>

#include "layer/hooks/setup.hpp"
#include "runtime/recording/serving.hpp"

namespace clpc::layer {

using detail::DeviceList;
using detail::Handle;

/// A step that the layer took in the driver's place.
struct Served {
  enum class Kind : std::uint8_t { executable, object, refused };
  struct Part {
    /// Unless this is an executable, it has only the device and the log.
    detail::StoredCode code;
    /// As the application gave them.
    std::string options;
  };

  Kind kind = Kind::executable;
  std::vector<Part> parts;
  /// An object gets one only if something needs it. A linked program is its own.
  Handle<cl_program> twin = {};

  /// Null for a device that it does not cover.
  const Part* part_for(cl_device_id device) const;
};

/// What a compiled object or a library is made of.
struct Compiled {
  std::vector<bundle::Unit> units;
  DeviceList devices;
  /// The logs of compiling the units, where a library has taken them over from its objects.
  std::map<cl_device_id, std::vector<std::string>> logs = {};
};

/// A build or a link that went to the driver while recording.
struct DriverBuild {
  cl_device_id device = nullptr;
  /// Null once it has been recorded.
  std::shared_ptr<const bundle::Recipe> recipe;
  std::string options = {};
  std::vector<std::string> unit_logs = {};
  /// Empty until it has been recorded.
  std::string stem = {};
};

struct KnownProgram {
  /// As it was created, with its includes unread. Null for a binary, or the result of a link.
  std::shared_ptr<const bundle::Unit> origin;
  std::shared_ptr<const Served> served = {};
  std::shared_ptr<const Compiled> compiled = {};
  DeviceList built_by_driver = {};
  std::vector<DriverBuild> builds = {};
  /// The application's references, and one for each kernel.
  std::size_t holds = 1;
  std::size_t kernels = 0;

  bool is(Served::Kind kind) const { return served && served->kind == kind; }
};

struct KnownKernel {
  cl_program program = nullptr;
  std::string name;
  /// Null unless it is a twin's. Then it holds a reference to the program, as the driver's would.
  std::shared_ptr<const Served> served;
  std::size_t references = 1;
};

void add_program(cl_program program, KnownProgram known);
void add_kernel(cl_kernel kernel, KnownKernel known);

/// These give copies, so that no lock is held while a driver or a callback runs.
std::optional<KnownProgram> look_up(cl_program program);
std::optional<KnownKernel> look_up(cl_kernel kernel);

/// Does nothing for a program that is not known. `change` must not call OpenCL.
void update(cl_program program, const std::function<void(KnownProgram&)>& change);

void hook_lifetimes(cl_icd_dispatch& table);

}  // namespace clpc::layer
