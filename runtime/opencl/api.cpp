#include "opencl/api.hpp"

#include <dlfcn.h>

#include "clpc/error.hpp"
#include "system/text.hpp"

namespace clpc::detail {
namespace {

constexpr cl_int platform_not_found = -1001;

constexpr const char* library_names[] = {
#ifdef __APPLE__
    "/System/Library/Frameworks/OpenCL.framework/OpenCL",
#else
    "libOpenCL.so.1",
    "libOpenCL.so",
#endif
};

void* open_library() {
  const std::string named = environment("CLPC_OPENCL_LIBRARY");
  std::string reason;
  const auto open = [&](const char* name) {
    void* library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr && reason.empty()) {
      reason = dlerror();
    }
    return library;
  };
  if (named.empty()) {
    for (const char* name : library_names) {
      if (void* library = open(name)) {
        return library;
      }
    }
  } else if (void* library = open(named.c_str())) {
    return library;
  }
  throw Error{"cannot load the OpenCL library (" + reason + ").\n" + install_advice,
              platform_not_found};
}

Api find_entry_points() {
  // What the process already has comes first: the application's handles belong to the library that
  // it links, and tools such as `oclgrind` preload their own entry points.
  void* library = dlsym(RTLD_DEFAULT, "clGetPlatformIDs") != nullptr ? nullptr : open_library();
  const auto find = [&](const char* name, bool required) {
    void* symbol = dlsym(RTLD_DEFAULT, name);
    if (symbol == nullptr && required && library == nullptr) {
      library = open_library();
    }
    if (symbol == nullptr && library != nullptr) {
      symbol = dlsym(library, name);
    }
    if (symbol == nullptr && required) {
      throw Error{std::string{"the OpenCL library lacks "} + name + ": clpc needs OpenCL 1.2",
                  platform_not_found};
    }
    return symbol;
  };
  Api table;
#define CLPC_REQUIRED(name) table.name = reinterpret_cast<decltype(table.name)>(find(#name, true));
#define CLPC_OPTIONAL(name) table.name = reinterpret_cast<decltype(table.name)>(find(#name, false));
  CLPC_OPENCL_1_2(CLPC_REQUIRED)
  CLPC_OPENCL_LATER(CLPC_OPTIONAL)
#undef CLPC_REQUIRED
#undef CLPC_OPTIONAL
  return table;
}

}  // namespace

const char* const install_advice =
    "Install your GPU vendor's OpenCL driver or, to run on the CPU, PoCL.\n"
    "On Debian and Ubuntu: apt install ocl-icd-libopencl1 pocl-opencl-icd";

const Api& api() {
  static const Api table = find_entry_points();
  return table;
}

}  // namespace clpc::detail
