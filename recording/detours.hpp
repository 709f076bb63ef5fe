// On Windows, `#include "maths\fft.h"` names a file in a folder. Elsewhere it names a file with a
// backslash in its name. So a recording made on Windows has that file too: a detour of one line,
// which includes "maths/fft.h". Every compiler then finds the same texts, and searches beside the
// real file for what that includes.
#pragma once

#include <string>

namespace clpc::recording {

/// For a path that has a backslash. Throws if no such line leads where Windows would go.
std::string detour_text(const std::string& path);

}  // namespace clpc::recording
