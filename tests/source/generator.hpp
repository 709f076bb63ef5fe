// Random include trees. Each is a legal program with one kernel, whichever of these are defined:
// cl_khr_fp16, __IMAGE_SUPPORT__, OPTION, USER_FLAG, and USER_CHOICE as 0 or 1.
#pragma once

#include "source/tree.hpp"

namespace clpc::test::includes {

struct Limits {
  /// For a command with -Werror.
  bool no_warnings = false;
  /// Features and changes to leave out.
  Words without;
};

/// A tree uses only a few of the features, so those of the failing trees point to the fault.
Tree generate(unsigned seed, const Limits& limits);

/// What `Limits::without` can name.
Words feature_names();

}  // namespace clpc::test::includes
