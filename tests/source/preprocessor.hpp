// What Clang's preprocessor makes of files. Starting it costs more than a tree, so it takes many.
#pragma once

#include "source/tree.hpp"

namespace clpc::test::includes {

struct Preprocessed {
  /// A pragma is one token. Those about warnings are left out.
  Words tokens;
  /// Empty if there was none.
  std::string first_error;
};

/// Runs in `folder`, for a device with no extension and no images. Gives one result for each file.
std::vector<Preprocessed> preprocess(const std::string& folder, const Words& files,
                                     const Words& options);

}  // namespace clpc::test::includes
