#pragma once

#include <string>

namespace clpc::compiler::nvidia {

/// The back end's last pass over private variables forgets which memory they are in, if their
/// addresses meet in a choice. It then reads and writes them through generic addresses, which is
/// slower. This names their memory again.
std::string with_private_memory_named(const std::string& ptx);

}  // namespace clpc::compiler::nvidia
