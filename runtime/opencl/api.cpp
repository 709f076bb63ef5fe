#include "runtime/opencl/api.hpp"

#include "base/library.hpp"
#include "base/system.hpp"
#include "base/this_process.hpp"
#include "clpc/error.hpp"
#include "devices/selector.hpp"
#include "runtime/opencl/chosen_library.hpp"

namespace clpc::detail {
namespace {

constexpr cl_int platform_not_found = -1001;

void* open_opencl() {
  const std::string variable = base::trusted_environment("CLPC_OPENCL_LIBRARY");
  const std::string& named = variable.empty() ? chosen_library : variable;
  std::string first_reason;
  std::string later_reason;
  for (const char* name : base::system::opencl_libraries) {
    if (void* library = base::open_library(named.empty() ? name : named.c_str(),
                                           first_reason.empty() ? first_reason : later_reason)) {
      // The library of Pixel phones must be switched on.
      if (void* enable = base::find_symbol(library, "enableOpenCL")) {
        reinterpret_cast<void (*)()>(enable)();
      }
      return library;
    }
    if (!named.empty()) {
      break;
    }
  }
  throw Error{"cannot load the OpenCL library (" + first_reason + ").\n" + devices::install_advice,
              platform_not_found};
}

/// The library of Pixel phones gives its entry points through a function.
void* find_entry_point(void* library, const char* name) {
  void* find = base::find_symbol(library, "loadOpenCLPointer");
  return find != nullptr ? reinterpret_cast<void* (*)(const char*)>(find)(name)
                         : base::find_symbol(library, name);
}

Api find_entry_points() {
  // What the process already has comes first: the application's handles belong to the library that
  // it links, and tools such as `oclgrind` preload their own entry points.
  void* library = base::find_linked_symbol("clGetPlatformIDs") != nullptr ? nullptr : open_opencl();
  const auto find = [&](const std::string& name, bool required) {
    void* symbol = base::find_linked_symbol(name.c_str());
    if (symbol == nullptr && required && library == nullptr) {
      library = open_opencl();
    }
    if (symbol == nullptr && library != nullptr) {
      symbol = find_entry_point(library, name.c_str());
    }
    if (symbol == nullptr && required) {
      throw Error{"the OpenCL library lacks " + name + ": clpc needs OpenCL 1.2",
                  platform_not_found};
    }
    return symbol;
  };
  Api table;
#define CLPC_REQUIRED(name) table.name = reinterpret_cast<decltype(table.name)>(find(#name, true));
#define CLPC_OPTIONAL(name) table.name = reinterpret_cast<decltype(table.name)>(find(#name, false));
  CLPC_OPENCL_1_2(CLPC_REQUIRED)
  CLPC_OPENCL_LATER(CLPC_OPTIONAL)
  CLPC_OPENCL_FOR_RECORDINGS(CLPC_OPTIONAL)
#undef CLPC_REQUIRED
#undef CLPC_OPTIONAL
  return table;
}

}  // namespace

const Api& api() {
  static const Api table = given_api != nullptr ? *given_api : find_entry_points();
  return table;
}

}  // namespace clpc::detail
