#pragma once

#include <string>
#include <vector>

#include "clpc/handle.hpp"

CLPC_BEGIN_HEADER

namespace clpc {

/// How to load a program.
class Options {
 public:
  struct Definition {
    std::string name;
    std::string value;
  };

  /// Defines a macro, over any `-D` of that name. This picks the variant that was built with the
  /// value. If there is none, only the source is left to load.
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

  /// Makes a `Program`'s constructor return at once, while another thread loads it. Its first use
  /// waits for that, and throws if it failed.
  Options& in_background(bool background = true) {
    background_ = background;
    return *this;
  }

  bool loads_in_background() const noexcept { return background_; }
  const std::vector<Definition>& definitions() const noexcept { return definitions_; }
  const std::vector<std::string>& driver_options() const noexcept { return driver_options_; }
  const std::string& image() const noexcept { return image_; }

 private:
  std::vector<Definition> definitions_;
  std::vector<std::string> driver_options_;
  std::string image_;
  bool background_ = false;
};

}  // namespace clpc

CLPC_END_HEADER
