// Facts about the process that the runtime finds itself in.
#pragma once

#include <unistd.h>

#include <string>

namespace clpc::base {

/// It has rights that whoever started it may lack: it is set-user-ID, say.
bool is_privileged();

/// For a variable that names code to run or a file to write. Nothing in a privileged process.
std::string trusted_environment(const char* name);

/// The process in which this object was made.
class Origin {
 public:
  /// This is a child of `fork()`, which has the parent's objects but none of its threads.
  bool is_inherited() const { return getpid() != id_; }

 private:
  pid_t id_ = getpid();
};

}  // namespace clpc::base
