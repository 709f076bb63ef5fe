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

/// The device that the driver lists in this one's place.
cl_device_id as_listed(cl_device_id device);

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
Unit unit_of(const KnownProgram& known, const Step& step,
             std::vector<recording::Header> headers = {});

}  // namespace clpc::layer
