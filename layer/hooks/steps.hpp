// What building, compiling and linking share.
#pragma once

#include "layer/hooks/objects.hpp"

namespace clpc::layer {

using Notify = void(CL_CALLBACK*)(cl_program, void*);

/// The arguments that all three take.
struct Step {
  cl_uint count;
  const cl_device_id* list;
  const char* given_options;
  Notify callback;
  void* data;

  std::string options() const { return given_options != nullptr ? given_options : ""; }
  /// Those that it is for, out of `all`. Empty if the driver should refuse the call.
  DeviceList devices(const DeviceList& all) const;
  void notify(cl_program program) const;
};

DeviceList devices_of(cl_context context);
DeviceList devices_of(cl_program program);
cl_context context_of(cl_program program);
bool has(const DeviceList& devices, cl_device_id device);

inline void set_status(cl_int* status, cl_int code) {
  if (status != nullptr) {
    *status = code;
  }
}

template <class Object>
Object failed(cl_int code, cl_int* status) {
  set_status(status, code);
  return nullptr;
}

/// Reads the files that the program includes. Throws if it cannot be recorded.
bundle::Unit unit_of(const KnownProgram& known, const Step& step,
                     const std::map<std::string, std::string>& headers = {});

/// Machine code for the step's devices, beside the `kept` parts of earlier builds. Throws with the
/// reason for a miss.
std::shared_ptr<const Served> serve(const std::string& key, cl_context context,
                                    const DeviceList& devices, const Step& step,
                                    std::vector<Served::Part> kept = {});

/// Reports why a program was neither served nor recorded. True if the step must then fail.
bool report_failure(const std::string& key, const std::string& reason);

/// Makes the driver's program what the application takes it for, except on the devices that it is
/// about to be built for.
void hand_to_driver(cl_program program, const KnownProgram& known, const DeviceList& devices);

/// The driver's compiled object for a program whose compilation was served. Throws if that fails.
Handle<cl_program> real_object(cl_program program, const KnownProgram& known);

/// Records the driver's builds of the program that have ended well by now.
void record_builds(cl_program program);

}  // namespace clpc::layer
