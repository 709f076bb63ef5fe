#include "base/library.hpp"

#ifdef _WIN32
#include <windows.h>

#include "base/paths.hpp"
#else
#include <dlfcn.h>
#endif

namespace clpc::base {

#ifdef _WIN32

void* open_library(const std::string& name, std::string& reason) {
  HMODULE library = LoadLibraryW(native_path(name).c_str());
  if (library == nullptr) {
    const DWORD code = GetLastError();
    reason = name + ": Windows error " + std::to_string(code);
  }
  return library;
}

void* find_symbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

void* find_linked_symbol(const char* /*name*/) {
  return nullptr;
}

#else

void* open_library(const std::string& name, std::string& reason) {
  void* library = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    reason = dlerror();
  }
  return library;
}

void* find_symbol(void* library, const char* name) {
  return dlsym(library, name);
}

void* find_linked_symbol(const char* name) {
  return dlsym(RTLD_DEFAULT, name);
}

#endif

}  // namespace clpc::base
