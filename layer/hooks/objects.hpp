// What the layer knows of the application's programs and kernels.
//
// A program's handle is always the driver's own. Where a build is served, that program stays
// unbuilt, and its kernels come from a second program that is made of the machine code.
#pragma once

#include <chrono>
#include <memory>

#include "layer/hooks/setup.hpp"
#include "runtime/recording/serving.hpp"

namespace clpc::layer {

using detail::DeviceList;
using detail::Handle;
using recording::Recipe;
using recording::Unit;

/// A step that the layer took in the driver's place.
struct Served {
  enum class Kind : std::uint8_t { executable, object, refused };
  struct Part {
    /// Unless this is an executable, it has only the device and the step's answers.
    detail::StoredCode code;
    /// As the application gave them.
    std::string options;
  };

  Kind kind = Kind::executable;
  std::vector<Part> parts;
  /// For an executable. A linked program is its own.
  Handle<cl_program> binary_program = {};
  /// Only if its launches are to be verified.
  Recipe recipe = {};

  /// Null for a device that it does not cover.
  const Part* part_for(cl_device_id device) const;
};

/// What a compiled object or a library is made of.
struct Compiled {
  std::vector<Unit> units;
  DeviceList devices;
  /// The same units as format 1 had them. Fewer, if any was not looked for so.
  std::vector<Unit> in_format_1 = {};
  /// What compiling the units gave, where a library has taken that over from its objects.
  std::map<cl_device_id, std::vector<recording::StepAnswers>> steps = {};
};

/// A build or a link that went to the driver, and whose outcome the layer wants.
struct DriverBuild {
  cl_device_id device = nullptr;
  std::string key;
  /// Null once the outcome has been taken.
  std::shared_ptr<const Recipe> recipe = {};
  std::string options = {};
  std::vector<recording::StepAnswers> unit_steps = {};
  /// A recording has it as a failure, so it is a miss only if it succeeds.
  std::optional<Event> miss_if_built = {};
  bool is_recorded = false;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
};

struct KnownProgram {
  /// As it was created, with its includes unread. Null for a binary, or the result of a link.
  std::shared_ptr<const Unit> origin;
  std::shared_ptr<const Served> served = {};
  std::shared_ptr<const Compiled> compiled = {};
  /// The options with which the driver was last asked to build or compile it.
  std::map<cl_device_id, std::string> built_by_driver = {};
  std::vector<DriverBuild> builds = {};
  /// The application's references, and one for each kernel.
  std::size_t holds = 1;
  std::size_t kernels = 0;
  bool has_been_compiled = false;

  bool is(Served::Kind kind) const { return served && served->kind == kind; }
};

struct KnownKernel {
  cl_program program = nullptr;
  std::string name;
  /// Null unless it comes from machine code that was served. Then it holds a reference to the
  /// program, as the driver's would.
  std::shared_ptr<const Served> served;
  std::size_t references = 1;
};

void add_program(cl_program program, KnownProgram known);
void add_kernel(cl_kernel kernel, KnownKernel known);

/// These give copies, so that no lock is held while a driver or a callback runs.
std::optional<KnownProgram> look_up(cl_program program);
std::optional<KnownKernel> look_up(cl_kernel kernel);
std::vector<Handle<cl_program>> served_programs();

/// Does nothing for a program that is not known. `change` must not call OpenCL.
void update(cl_program program, const std::function<void(KnownProgram&)>& change);

void hook_lifetimes(cl_icd_dispatch& table);

}  // namespace clpc::layer
