// What the files of the C interface share.
#pragma once

#include "runtime/opencl/api.hpp"

// After api.hpp, which sets the OpenCL version.
#include <mutex>
#include <new>

#include "clpc/clpc.h"
#include "clpc/clpc.hpp"
#include "clpc/error.hpp"
#include "interface/interface.hpp"
#include "runtime/launch/program_state.hpp"

struct clpc_program : clpc::Program {
  clpc_program(const clpc::Bundle& bundle, const char* interface_digest, cl_context context,
               cl_device_id device, const clpc::Options& options)
      : Program{bundle, interface_digest, context, device, options} {}

  /// Of the chosen variant. Only packed launches need it, so it is read at the first.
  const clpc::compiler::Interface& signatures();

 private:
  std::once_flag has_signatures_;
  clpc::compiler::Interface signatures_;
};

namespace clpc::c {

inline thread_local std::string last_error;

/// No exception may leave a C function.
template <class Action>
auto guarded(cl_int* status, Action action) noexcept -> decltype(action()) {
  cl_int ignored = CL_SUCCESS;
  cl_int& result = status != nullptr ? *status : ignored;
  result = CL_SUCCESS;
  try {
    try {
      return action();
    } catch (const Error& error) {
      result = error.status();
      last_error = error.what();
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      result = CL_INVALID_OPERATION;
      last_error = error.what();
    }
  } catch (const std::bad_alloc&) {
    result = CL_OUT_OF_HOST_MEMORY;
    last_error = "out of memory";  // Short enough to need none.
  }
  return {};
}

inline Access access_of(const compiler::Parameter& parameter) {
  constexpr Access accesses[] = {Access::read_write, Access::read_only, Access::write_only};
  return accesses[static_cast<std::size_t>(parameter.access)];
}

inline clpc_program& require(clpc_program* program) {
  if (program == nullptr) {
    throw Error{"the program is null", CL_INVALID_PROGRAM};
  }
  return *program;
}

}  // namespace clpc::c
