// Machine code from a recording's bundles, in place of a build.
#pragma once

#include <functional>

#include "runtime/recording/building.hpp"

namespace clpc::detail {

/// One device's code for a program.
struct StoredCode {
  cl_device_id device = nullptr;
  std::string image;
  std::string options;
  std::string bytes;
  bundle::ImageAnswers about;
};

/// Gives the best code that fits the device and that `accept` does not throw on. Throws with the
/// reason if there is none. `accept` also gets the path of the program's files, without extension.
StoredCode find_code(const std::vector<std::string>& folders, const std::string& key,
                     cl_device_id device,
                     const std::function<void(const StoredCode&, const std::string& stem)>& accept);

/// Throws unless the driver takes the code, and finds the expected kernels in it.
Handle<cl_program> load_code(cl_context context, const std::vector<StoredCode>& codes);

}  // namespace clpc::detail
