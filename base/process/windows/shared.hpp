// What this folder's files share.
#pragma once

#include "base/windows/api.hpp"

namespace clpc::process {

/// `PROGRAM --clpc-job HANDLE` reads a job's message from its input, and writes the result to that
/// inherited handle.
inline constexpr const char* job_option = "--clpc-job";

/// A new one, in the user's folder for temporary files.
std::string temporary_name();

/// It is removed when it is closed, or the process ends.
base::File temporary_file_at(const std::string& path, const std::string& content);

}  // namespace clpc::process
