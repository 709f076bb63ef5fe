// Machine code from a recording's bundles or from this machine's cache, in place of a build.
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
  recording::ImageAnswers about;
  /// Where it was found. The folder is empty for the cache.
  std::string folder = {};
  std::string key = {};
};

/// Throws if the code cannot be used after all.
using Acceptor = std::function<void(const StoredCode&)>;

/// Throws if the device's driver is set up to read files that no key covers.
void require_plain_settings(const LiveDevice& device);

/// Gives the best code that fits the device and is accepted. Throws with the reason if there is
/// none.
StoredCode find_code(const std::vector<std::string>& folders, const std::string& key,
                     cl_device_id device, const Acceptor& accept);

/// As `find_code`, for format 2 and else for what `in_format_1` gives, if that is anything.
StoredCode find_code(const std::vector<std::string>& folders, const recording::Recipe& recipe,
                     const std::function<std::optional<recording::Recipe>()>& in_format_1,
                     cl_device_id device, const Acceptor& accept);

/// `key` is a recipe's or a unit's. An entry that is not accepted is dropped.
std::optional<StoredCode> find_cached(const std::string& key, cl_device_id device,
                                      const Acceptor& accept);

/// Stores what the driver has built of the recipe. The caller has made sure that the cache may be
/// used, and that the files did not change during the build.
void keep_in_cache(const recording::Recipe& recipe, cl_program program, cl_device_id device,
                   const recording::ImageAnswers& about);

/// Throws unless the driver takes the code, and finds the expected kernels in it.
Handle<cl_program> load_code(cl_context context, const std::vector<StoredCode>& codes);

}  // namespace clpc::detail
