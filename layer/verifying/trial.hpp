// One launch, run from the source and from the image.
#pragma once

#include "layer/hooks/objects.hpp"

namespace clpc::layer::verifying {

/// As `clSetKernelArg` got it.
struct Argument {
  std::size_t size = 0;
  /// Nothing for local memory, or a null buffer.
  std::optional<std::string> bytes;
};

struct Launch {
  cl_command_queue queue;
  std::string kernel;
  /// Without those that are pointers to shared memory.
  std::map<cl_uint, Argument> arguments;
  cl_uint dimensions;
  const size_t* offset;
  const size_t* global;
  const size_t* local;
};

/// Neither is the application's program, whose program-scope variables must not change.
struct ProgramPair {
  /// It describes its kernels' arguments.
  Handle<cl_program> from_source;
  Handle<cl_program> from_image;
};

/// Nothing else may be using the launch's arguments. Gives the outcome and the times, and throws if
/// the two cannot be compared.
Event try_both(const Launch& launch, const ProgramPair& programs);

}  // namespace clpc::layer::verifying
