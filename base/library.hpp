// Shared libraries that are loaded at run time. None is ever unloaded.
#pragma once

#include <string>

namespace clpc::base {

/// Null if it cannot be loaded, and `reason` then says why.
void* open_library(const std::string& name, std::string& reason);

/// Null if the library has no such symbol.
void* find_symbol(void* library, const char* name);

/// The same, among what the process has linked or preloaded. Always null on Windows, where a symbol
/// belongs to its library.
void* find_linked_symbol(const char* name);

/// The path of the library that has this code or data. Empty if none has.
std::string library_with(const void* address);

/// That library now stays, even if the program closes it.
void keep_loaded(const void* address);

/// The system's own OpenCL library, by a path that no library of the same name can take over.
/// Empty where it has no fixed place.
std::string system_opencl_library();

}  // namespace clpc::base
