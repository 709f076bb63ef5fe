#include "base/library.hpp"

#include <dlfcn.h>

namespace clpc::base {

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

std::string library_with(const void* address) {
  Dl_info place{};
  return dladdr(address, &place) != 0 ? place.dli_fname : "";
}

void keep_loaded(const void* address) {
  dlopen(library_with(address).c_str(), RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

std::string system_opencl_library() {
  return {};
}

}  // namespace clpc::base
