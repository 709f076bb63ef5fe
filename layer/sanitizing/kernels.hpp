// The application's kernels, and the arguments that it gives them.
#pragma once

#include "layer/sanitizing/memories.hpp"
#include "layer/sanitizing/programs.hpp"

namespace clpc::layer::sanitizing {

struct Argument {
  std::size_t size = 0;
  /// Nothing for local memory, and for a null pointer.
  std::optional<std::string> bytes = {};
  /// If it is one that the layer knows.
  std::shared_ptr<Memory> memory = {};
  /// It was reported, and the driver never had it.
  bool is_refused = false;

  const void* value() const { return bytes ? bytes->data() : nullptr; }
};

/// Like the driver's, it is not for several threads at once.
struct Kernel {
  std::string name;
  std::shared_ptr<Executable> executable;
  /// The one whose signature it is checked against before a launch tells the device.
  cl_device_id device = nullptr;
  std::map<cl_uint, Argument> arguments = {};
  bool takes_shared_memory = false;
};

/// Null if it was made behind the layer's back.
std::shared_ptr<Kernel> find_kernel(cl_kernel handle);

/// "'x'", or "argument 2" if the signature is not known.
std::string parameter_text(const sanitizer::Plan& plan, cl_uint index);

void report_argument(sanitizer::Fault fault, const Kernel& kernel, const sanitizer::Plan& plan,
                     cl_uint index, const std::string& message);

void hook_kernels(cl_icd_dispatch& table);

}  // namespace clpc::layer::sanitizing
