// Facts about the process that the runtime finds itself in.
#pragma once

#include <unistd.h>

#include <string>
#include <vector>

namespace clpc::base {

/// The variable's value, or nothing if it is unset.
std::string environment(const char* name);

/// Each `NAME=VALUE` that starts with one of the space-separated prefixes, sorted.
std::vector<std::string> variables_starting_with(std::string_view prefixes);

/// These two reach drivers that are loaded later, and child processes.
void set_environment(const std::string& name, const std::string& value);
void unset_environment(const std::string& name);

/// It has rights that whoever started it may lack: it is set-user-ID, say.
bool is_privileged();

/// For a variable that names code to run or a file to write. Nothing in a privileged process.
inline std::string trusted_environment(const char* name) {
  return is_privileged() ? "" : environment(name);
}

/// Only on Linux can it be true.
bool is_main_thread();

/// Has the function called in each child of `fork()`, where the system has that.
void after_fork(void (*in_child)());

/// Has the function called when the process exits, as `std::atexit` does. With glibc it is not
/// called when the plug-in that has this code is unloaded. It takes one function in all.
void at_exit_of_process(void (*handler)());

/// The process in which this object was made.
class Origin {
 public:
  /// This is a child of `fork()`, which has the parent's objects but none of its threads.
  bool is_inherited() const { return getpid() != id_; }

 private:
  pid_t id_ = getpid();
};

}  // namespace clpc::base
