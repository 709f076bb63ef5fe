#include "base/library.hpp"

#include "base/paths.hpp"
#include "base/windows/api.hpp"

namespace clpc::base {
namespace {

HMODULE module_with(const void* address, DWORD flag) {
  HMODULE library = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flag,
                     static_cast<const wchar_t*>(address), &library);
  return library;
}

}  // namespace

void* open_library(const std::string& name, std::string& reason) {
  HMODULE library = LoadLibraryW(native_path(name).make_preferred().c_str());
  if (library == nullptr) {
    reason = windows::last_error();
    reason.insert(0, name + ": ");
  }
  return library;
}

void* find_symbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

void* find_linked_symbol(const char* /*name*/) {
  return nullptr;
}

std::string library_with(const void* address) {
  HMODULE library = module_with(address, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT);
  return path_text(windows::text_from([&](wchar_t* text, DWORD room) {
    return library != nullptr ? GetModuleFileNameW(library, text, room) : 0;
  }));
}

void keep_loaded(const void* address) {
  module_with(address, GET_MODULE_HANDLE_EX_FLAG_PIN);
}

std::string system_opencl_library() {
  return path_text(windows::text_from(GetSystemDirectoryW)) + "\\OpenCL.dll";
}

}  // namespace clpc::base
