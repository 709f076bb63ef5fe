#include "base/this_process.hpp"

#include <algorithm>
#include <cstdlib>
#include <cwchar>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "base/windows/api.hpp"

namespace clpc::base {

// Each C library in a process has a copy of the variables, so these ask the system itself.

std::string environment(const char* name) {
  return path_text(windows::text_from([&](wchar_t* text, DWORD room) {
    return GetEnvironmentVariableW(native_path(name).c_str(), text, room);
  }));
}

std::vector<std::string> variables_starting_with(std::string_view prefixes) {
  std::vector<std::string> found;
  wchar_t* all = GetEnvironmentStringsW();
  for (const wchar_t* each = all; *each != 0; each += std::wcslen(each) + 1) {
    const std::string variable = path_text(each);
    for (const std::string& prefix : split(lower_case(prefixes))) {
      if (starts_with(lower_case(variable), prefix)) {
        found.push_back(variable);
      }
    }
  }
  FreeEnvironmentStringsW(all);
  std::sort(found.begin(), found.end());
  return found;
}

void set_environment(const std::string& name, const std::string& value) {
  _wputenv_s(native_path(name).c_str(), native_path(value).c_str());
  SetEnvironmentVariableW(native_path(name).c_str(), native_path(value).c_str());
}

void unset_environment(const std::string& name) {
  _wputenv_s(native_path(name).c_str(), L"");
}

bool is_privileged() {
  return false;
}

bool is_main_thread() {
  return false;
}

void after_fork(void (* /*in_child*/)()) {}

void at_exit_of_process(void (*handler)()) {
  std::atexit(handler);
}

}  // namespace clpc::base
