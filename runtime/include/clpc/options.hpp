#pragma once

#include <string>
#include <vector>

#include "clpc/handle.hpp"

namespace clpc {

/// How to load a program.
class Options {
 public:
  struct Definition {
    std::string name;
    std::string value;
  };

  /// Defines a macro, over any `-D` of that name. Images that were built with another value are
  /// passed over, which may leave only the source.
  Options& define(const std::string& name, const std::string& value = "1");

  template <class Integer, detail::Require<std::is_integral_v<Integer>> = 0>
  Options& define(const std::string& name, Integer value) {
    return define(name, std::to_string(+value));
  }

  /// Adds options as `clBuildProgram` takes them. Each `-D` counts as `define`. Any other option
  /// that an image was not built with rules that image out.
  Options& build_options(const std::string& options);

  /// Loads only images of this name or prefix. Overrides `CLPC_IMAGE`.
  Options& image(const std::string& name) {
    image_ = name;
    return *this;
  }

  const std::vector<Definition>& definitions() const noexcept { return definitions_; }
  const std::vector<std::string>& driver_options() const noexcept { return driver_options_; }
  const std::string& image() const noexcept { return image_; }

 private:
  std::vector<Definition> definitions_;
  std::vector<std::string> driver_options_;
  std::string image_;
};

}  // namespace clpc
